"""The default discovery method: clusters of the embeddings, as pseudo-labels."""
