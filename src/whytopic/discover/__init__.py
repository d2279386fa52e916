"""Ways to fill a weight table from texts alone, under one estimator."""
