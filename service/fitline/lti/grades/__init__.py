"""Score delivery through Assignment and Grade Services."""
