"""A score, taken apart."""
