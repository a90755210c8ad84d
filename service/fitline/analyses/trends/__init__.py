"""The analyses of data over time: `crossing`, `trends` and `rolling`."""
