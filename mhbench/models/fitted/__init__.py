"""A trained method: its predictions, intervals, explanation and file."""
