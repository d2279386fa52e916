"""Build a pack from any graph sources and any vector sources."""
