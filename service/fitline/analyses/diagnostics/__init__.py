"""The `diagnostics` analysis."""
