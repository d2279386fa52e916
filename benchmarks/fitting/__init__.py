"""Fit the classifier's weights across the tasks."""
