"""Results for people to look at: one HTML file, notebook views and images."""
