"""What is computed from the results, once, for tables, findings and figures alike. No words."""
