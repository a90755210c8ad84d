"""Read files and JSON as typed columns, and export them as CSV."""
