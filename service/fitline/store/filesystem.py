"""Durability of files outside the database."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def open_directory(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def sync_directory(path: Path) -> None:
    """Flush the directory's entries, so that a new or renamed file survives a power failure."""
    with open_directory(path) as descriptor:
        os.fsync(descriptor)


@contextmanager
def stage_secret_file(directory: Path, secret: str) -> Iterator[Path]:
    """Yield a temporary file with mode 0600 that holds `secret`. A rename or link in the block is durable."""
    with tempfile.NamedTemporaryFile("w", dir=directory, delete_on_close=False) as file:
        file.write(f"{secret}\n")
        file.flush()
        os.fsync(file.fileno())
        yield Path(file.name)
    sync_directory(directory)
