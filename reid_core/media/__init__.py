"""Photos in and pictures out: decoding, orientation, limits and metadata."""
