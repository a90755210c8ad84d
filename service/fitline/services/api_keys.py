"""Creating and revoking API keys."""

from fitline.store.api_keys import ensure_workspace, insert_key, mark_key_revoked
from fitline.store.database import Database


def create_key(database: Database, workspace: str, read_only: bool = False) -> str:
    """Create a key, and `workspace` if it does not exist. Return the key's token."""
    with database.begin_write() as connection:
        ensure_workspace(connection, workspace)
        return insert_key(connection, workspace, read_only)


def revoke_key(database: Database, id_or_token: str) -> bool:
    """Return whether the key exists."""
    with database.begin_write() as connection:
        return mark_key_revoked(connection, id_or_token)
