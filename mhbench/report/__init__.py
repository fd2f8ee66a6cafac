"""From stored results to tables, figures, the page and the manuscript. It runs no search."""
