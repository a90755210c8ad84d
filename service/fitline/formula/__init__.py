"""Model specifications, and the model frames that they select from a table."""
