"""Storage of exercises and attempts."""
