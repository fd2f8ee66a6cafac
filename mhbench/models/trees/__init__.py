"""Forests and boosted trees: grown by libraries, and kept as plain arrays."""
