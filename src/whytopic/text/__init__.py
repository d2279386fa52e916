"""Text to concepts, in one compiled pass: debris, then words, then matching, then counts."""
