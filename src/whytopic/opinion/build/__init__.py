"""Training of the built-in sentiment table."""
