"""The `report` analysis: its content, and one renderer for each format."""
