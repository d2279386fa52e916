"""The table of answers, and all that is read from it: output columns, counts and trends."""
