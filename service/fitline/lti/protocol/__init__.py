"""LTI 1.3 messages, keys and registration."""
