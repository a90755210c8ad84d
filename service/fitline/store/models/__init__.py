"""The table of saved models, and its queries."""
