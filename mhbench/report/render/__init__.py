"""A report as the bytes of files, or as lines for the terminal. A user's names stay text."""
