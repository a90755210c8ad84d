"""Layout detection: from a grid of text cells to the header and the data rows."""
