"""From the cells of a file to a table of named columns."""
