"""Patch matching: dense descriptors of the pattern, a topology check, then alignment."""
