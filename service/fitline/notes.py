"""Warnings and remarks that accompany a result."""

from msgspec import Struct


class Note(Struct, frozen=True, gc=False):
    """A warning or remark about a result: a stable code, and a message that uses the column names."""

    code: str
    message: str
