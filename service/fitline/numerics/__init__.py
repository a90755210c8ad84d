"""Exact rational arithmetic, summation and probability distributions."""
