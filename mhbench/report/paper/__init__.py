"""The manuscript: what it says, and the same as Word and LaTeX files."""
