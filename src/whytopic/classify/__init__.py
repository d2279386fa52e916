"""Ways to fill a weight table from label names, under one estimator."""
