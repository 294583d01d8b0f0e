"""The trailing edge of a dorsal fin: where it lies, and its exact course."""
