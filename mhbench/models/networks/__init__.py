"""Networks other than the ELM."""
