"""Plots of a fit. Only `renderer` and the modules that it imports need matplotlib."""
