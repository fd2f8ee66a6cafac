"""Whole jobs from start to finish, for the command line and for Python alike."""
