"""Tokenisation in one compiled pass: cleaning, word splitting, lexicon matching, counting."""
