"""The HTTP API: each route reads the request, calls one use case and builds the response."""
