"""Random, unguessable resource ids."""

import re
import secrets

_ID_PATTERN = re.compile(r"[0-9a-f]{24}")


def generate_id() -> str:
    return secrets.token_hex(12)


def is_valid_id(text: str) -> bool:
    """Call it before a query, because PostgreSQL rejects some strings, such as one with a NUL."""
    return _ID_PATTERN.fullmatch(text) is not None
