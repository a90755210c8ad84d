"""The explorer page at `/` and the API reference at `/docs`."""
