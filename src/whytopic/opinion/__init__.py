"""Sentiment: a weight table over words in their contexts, read clause by clause."""
