"""Fins by a network that reads the colours along their trailing edge, after finFindR."""
