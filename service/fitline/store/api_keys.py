"""API keys and their workspaces. A key is `fl_ID_SECRET`, and only its hash is stored."""

import hashlib
import secrets
from datetime import datetime

from msgspec import Struct
from sqlalchemy import (
    Boolean,
    Column,
    Connection,
    ForeignKey,
    Integer,
    Table,
    Text,
    bindparam,
    func,
    select,
)

from fitline.store.database import Database
from fitline.store.engines import build_insert
from fitline.store.metadata import UtcTimestamp, get_utc_now, metadata

DEFAULT_WORKSPACE = "default"

workspaces = Table(
    "workspaces",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
)
keys = Table(
    "keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("hash", Text, nullable=False, unique=True),
    Column("workspace_id", ForeignKey(workspaces.c.id), nullable=False),
    Column("read_only", Boolean, nullable=False),
    Column("created_at", UtcTimestamp, nullable=False),
    Column("revoked_at", UtcTimestamp),
)

_SELECT_VALID_KEY = select(keys.c.workspace_id, keys.c.read_only).where(
    keys.c.hash == bindparam("hash"), keys.c.revoked_at.is_(None)
)


class ApiKey(Struct, frozen=True):
    workspace_id: int
    read_only: bool


class ApiKeyRecord(Struct, frozen=True):
    id: str
    workspace: str
    read_only: bool
    created_at: datetime
    revoked_at: datetime | None


def find_key(database: Database, token: str) -> ApiKey | None:
    row = database.fetch_first(_SELECT_VALID_KEY, {"hash": hash_token(token)})
    return None if row is None else ApiKey(row[0], row[1])


def find_workspace(database: Database, name: str) -> int | None:
    row = database.fetch_first(select(workspaces.c.id).where(workspaces.c.name == name))
    return None if row is None else int(row[0])


def list_keys(connection: Connection) -> list[ApiKeyRecord]:
    query = select(keys.c.id, workspaces.c.name, keys.c.read_only, keys.c.created_at, keys.c.revoked_at)
    return [ApiKeyRecord(*row) for row in connection.execute(query.join(workspaces).order_by("created_at"))]


def mark_key_revoked(connection: Connection, id_or_token: str) -> bool:
    """Return whether the key exists."""
    update = keys.update().where((keys.c.id == id_or_token) | (keys.c.hash == hash_token(id_or_token)))
    revoked_at = func.coalesce(keys.c.revoked_at, bindparam("now", get_utc_now(), UtcTimestamp))
    return connection.execute(update.values(revoked_at=revoked_at)).rowcount > 0


def ensure_workspace(connection: Connection, name: str) -> bool:
    """Insert the workspace unless it exists. Return whether it was inserted."""
    insert = build_insert(connection, workspaces).values(name=name).on_conflict_do_nothing()
    return connection.execute(insert.returning(workspaces.c.id)).first() is not None


def insert_key(connection: Connection, workspace: str, read_only: bool) -> str:
    """Generate a key for an existing workspace, and return its token."""
    key_id = secrets.token_hex(6)
    token = f"fl_{key_id}_{secrets.token_hex(24)}"
    workspace_id = select(workspaces.c.id).where(workspaces.c.name == workspace).scalar_subquery()
    connection.execute(
        keys.insert().values(
            id=key_id,
            hash=hash_token(token),
            workspace_id=workspace_id,
            read_only=read_only,
            created_at=get_utc_now(),
        )
    )
    return token


def hash_token(token: str) -> str:
    # The secret is 192 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()
