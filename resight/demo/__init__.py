"""The demo: Resight for visitors, each with a private catalog that lasts for the visit."""
