"""Request bodies: reading and decoding."""
