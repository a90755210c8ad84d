"""Exercise plans, variants and results."""
