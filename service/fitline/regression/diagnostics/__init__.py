"""Outlier detection, residual tests and model selection."""
