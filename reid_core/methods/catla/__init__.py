"""A vision transformer with cross-attention blocks and a locally aware head."""
