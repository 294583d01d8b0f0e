"""A herd of imaginary zebras, drawn on demand, for trying the product without photos of one's own."""
