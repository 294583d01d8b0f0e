"""Finding animals in a photo and cutting them out."""
