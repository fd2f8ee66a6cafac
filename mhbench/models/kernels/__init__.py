"""Models that predict by a weighted sum of kernels, each centred on a training row."""
