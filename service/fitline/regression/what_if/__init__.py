"""Transformations of the data, applied exactly to cross-products."""
