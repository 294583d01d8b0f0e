"""One module for each script in pages/."""
