"""Forecasts of any step ahead, made directly: none is fed back as an input."""
