"""The model of a finished run, to keep or to explain."""
