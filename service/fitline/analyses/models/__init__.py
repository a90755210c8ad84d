"""Saved models: freezing a fit, validating posted cross-products, and scoring new rows."""
