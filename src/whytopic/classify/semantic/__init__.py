"""The default classifier: label embeddings give a zero-shot table, and self-training adapts it."""
