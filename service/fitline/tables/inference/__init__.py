"""Column type inference, cell parsing and the conventions that a column is read by."""
