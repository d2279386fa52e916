"""Files in and out: tables of texts, results and saved models."""
