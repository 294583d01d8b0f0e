"""Fitting a matcher to a catalog, and measuring it."""
