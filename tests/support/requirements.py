"""Tests that need a program which may not be installed."""

import os

import pytest


def require_program(path, program):
    """Returns `path`. If it is missing, skips the test, or fails it in CI."""
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path
