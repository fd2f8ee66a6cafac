"""Sentences and cells that several subjects use."""
