"""The `what-if` analysis."""
