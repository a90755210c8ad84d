"""A small file system, for tests of a full disk."""

import contextlib
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

MIB = 1 << 20


@contextlib.contextmanager
def mount_small_disk():
    """Yields the path of a 48 MiB tmpfs. Skips the test if the process may not mount one."""
    # Not under pytest's `tmp_path`, which PostgreSQL's user cannot enter.
    with tempfile.TemporaryDirectory(prefix="fitline-disk-") as directory:
        command = [shutil.which("mount") or "false", "-t", "tmpfs", "-o", "size=48m", "tmpfs", directory]
        if subprocess.run(command, capture_output=True).returncode:
            pytest.skip("a small tmpfs cannot be mounted")
        try:
            yield Path(directory)
        finally:
            subprocess.run(["umount", "--lazy", directory], check=True)
