"""CSTM, and its enriched bag of words as a vectorizer."""
