"""Regression from summary statistics instead of rows."""
