"""The data and model that an analysis runs on."""
