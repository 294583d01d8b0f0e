"""A finder that a handful of boxes teach: linear probes on the embedding model's patch tokens."""
