"""One writer for each format. Each is a context manager that gives a `Write` function."""
