"""Decide, before an analysis runs, what it costs and what it reads."""
