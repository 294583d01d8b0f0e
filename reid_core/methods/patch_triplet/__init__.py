"""Patches matched one by one, by a rotation-invariant triplet network."""
