"""Topic representation: keywords and names, from each topic's term counts."""
