"""One reader for each format. Each checks its file and returns a `Source`."""
