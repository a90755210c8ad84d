"""Use cases of registered LTI platforms and registration invitations."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from fitline.errors import FitlineError
from fitline.store.api_keys import hash_token
from fitline.store.database import Database
from fitline.store.lti import platforms
from fitline.store.lti.platforms import Invitation, Platform, Registration
from fitline.store.metadata import get_utc_now


def add_platform(database: Database, workspace_id: int, registration: Registration) -> str:
    with database.begin_write() as connection:
        return platforms.insert_platform(connection, workspace_id, registration)


def list_platforms(database: Database, issuer: str | None = None) -> list[Platform]:
    with database.begin_read() as connection:
        return platforms.list_platforms(connection, issuer)


def get_platform(database: Database, platform_id: str) -> Platform:
    with database.begin_read() as connection:
        return platforms.get_platform(connection, platform_id)


def create_invitation(database: Database, workspace_id: int, lifetime: timedelta) -> str:
    """Return the token of a new single-use invitation."""
    token = secrets.token_hex(24)
    invitation = Invitation(hash_token(token), workspace_id, get_utc_now() + lifetime)
    with database.begin_write() as connection:
        platforms.insert_invitation(connection, invitation)
    return token


@contextmanager
def consume_invitation(database: Database, token: str) -> Iterator[int]:
    """Delete the invitation and yield its workspace id. Restore the invitation if the block raises."""
    with database.begin_write() as connection:
        invitation = platforms.delete_invitation(connection, hash_token(token))
    if invitation is None:
        detail = "This invitation is unknown, used or expired. `fitline lti invite` creates a new one."
        raise FitlineError("forbidden", detail)
    try:
        yield invitation.workspace_id
    except Exception:
        with database.begin_write() as connection:
            platforms.insert_invitation(connection, invitation)
        raise
