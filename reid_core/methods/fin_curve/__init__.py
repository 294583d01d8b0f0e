"""Fins by the bends of their trailing edge, with no training."""
