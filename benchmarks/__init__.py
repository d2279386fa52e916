"""Quality and speed, beside the peers. Run `python -m benchmarks` in the repository."""
