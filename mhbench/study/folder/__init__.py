"""A results folder: its name, its lock, its study file, and whose each file is."""
