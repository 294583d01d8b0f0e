"""What the server holds for all browser sessions. Nothing here draws."""
