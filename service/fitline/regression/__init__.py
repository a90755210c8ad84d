"""Least-squares estimation, inference and diagnostics."""
