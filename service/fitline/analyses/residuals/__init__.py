"""The `residuals` analysis."""
