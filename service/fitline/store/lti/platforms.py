"""Registered platforms, and the invitations to register one."""

import secrets
from collections.abc import Iterable
from datetime import datetime

import msgspec
from msgspec import Struct
from sqlalchemy import JSON, Column, Connection, ForeignKey, Table, Text, UniqueConstraint, select

from fitline.errors import FitlineError, NotFoundError
from fitline.store.api_keys import workspaces
from fitline.store.engines import build_insert
from fitline.store.metadata import UtcTimestamp, get_utc_now, metadata

lti_platforms = Table(
    "lti_platforms",
    metadata,
    Column("id", Text, primary_key=True),
    Column("workspace_id", ForeignKey(workspaces.c.id), nullable=False),
    Column("issuer", Text, nullable=False),
    Column("client_id", Text, nullable=False),
    Column("auth_url", Text, nullable=False),
    Column("token_url", Text, nullable=False),
    Column("token_audience", Text, nullable=False),
    Column("keys_url", Text, nullable=False),
    Column("origins", JSON, nullable=False),
    Column("deployments", JSON(none_as_null=True)),
    # All hosted Canvas schools share one issuer.
    UniqueConstraint("issuer", "client_id"),
)
lti_invitations = Table(
    "lti_invitations",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("workspace_id", ForeignKey(workspaces.c.id), nullable=False),
    Column("expires_at", UtcTimestamp, nullable=False),
)


class Registration(Struct, frozen=True, kw_only=True):
    issuer: str
    client_id: str
    auth_url: str
    token_url: str
    token_audience: str
    keys_url: str
    # The allowlist of origins to which Fitline sends requests.
    origins: tuple[str, ...]
    # None accepts every deployment that the platform signs for.
    deployments: tuple[str, ...] | None


class Platform(Registration, frozen=True, kw_only=True):
    id: str
    workspace_id: int
    workspace: str


class Invitation(Struct, frozen=True):
    hash: str
    workspace_id: int
    expires_at: datetime


_SELECT_PLATFORMS = (
    select(lti_platforms, workspaces.c.name.label("workspace"))
    .join(workspaces)
    .order_by(lti_platforms.c.issuer, lti_platforms.c.client_id)
)


def insert_platform(connection: Connection, workspace_id: int, registration: Registration) -> str:
    """Return the new platform's id."""
    values = msgspec.to_builtins(registration) | {"id": secrets.token_hex(6), "workspace_id": workspace_id}
    insert = build_insert(connection, lti_platforms).values(values).on_conflict_do_nothing()
    if (platform_id := connection.scalar(insert.returning(lti_platforms.c.id))) is None:
        detail = "That issuer and client id are registered already. See `fitline lti list`."
        raise FitlineError("conflict", detail)
    return str(platform_id)


def list_platforms(connection: Connection, issuer: str | None = None) -> list[Platform]:
    query = _SELECT_PLATFORMS if issuer is None else _SELECT_PLATFORMS.where(lti_platforms.c.issuer == issuer)
    return [msgspec.convert(row, Platform, from_attributes=True) for row in connection.execute(query)]


def get_platform(connection: Connection, platform_id: str) -> Platform:
    row = connection.execute(_SELECT_PLATFORMS.where(lti_platforms.c.id == platform_id)).first()
    if row is None:
        detail = "That LMS is not registered with Fitline. `fitline lti list` shows the registered ones."
        raise NotFoundError(detail)
    return msgspec.convert(row, Platform, from_attributes=True)


def extend_allowlists(
    connection: Connection, platform_id: str, origins: Iterable[str], deployments: Iterable[str]
) -> None:
    """Add `origins` and `deployments`. A platform that accepts every deployment continues to do so."""
    query = select(lti_platforms).filter_by(id=platform_id).with_for_update()
    if row := connection.execute(query).first():
        update = lti_platforms.update().values(
            origins=sorted({*row.origins, *origins}),
            deployments=None if row.deployments is None else sorted({*row.deployments, *deployments}),
        )
        connection.execute(update.filter_by(id=platform_id))


def delete_platform(connection: Connection, platform_id: str) -> None:
    connection.execute(lti_platforms.delete().filter_by(id=platform_id))


def insert_invitation(connection: Connection, invitation: Invitation) -> None:
    """Insert `invitation`, and delete the expired ones."""
    connection.execute(lti_invitations.delete().where(lti_invitations.c.expires_at <= get_utc_now()))
    connection.execute(lti_invitations.insert(), msgspec.structs.asdict(invitation))


def delete_invitation(connection: Connection, token_hash: str) -> Invitation | None:
    """Delete and return the invitation, if it exists and has not expired."""
    is_valid = (lti_invitations.c.hash == token_hash) & (lti_invitations.c.expires_at > get_utc_now())
    row = connection.execute(lti_invitations.delete().where(is_valid).returning(lti_invitations)).first()
    return None if row is None else Invitation(*row)
