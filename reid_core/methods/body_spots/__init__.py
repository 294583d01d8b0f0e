"""What the methods that learn from patches share. A class is one body spot on one individual."""
