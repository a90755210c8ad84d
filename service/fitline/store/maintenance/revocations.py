"""Preserves a database's revocations across a restore that replaces it."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, func, select

from fitline.store.api_keys import ensure_workspace, keys, workspaces
from fitline.store.engines import build_insert
from fitline.store.lti.logins import lti_logins
from fitline.store.lti.platforms import lti_invitations
from fitline.store.lti.tool_keys import lti_tool_keys


@contextmanager
def preserve_revocations(connection: Connection) -> Iterator[None]:
    """Credentials that are invalid before the block remain invalid after it."""
    with (
        _preserve_revoked_keys(connection),
        _preserve_key_rotations(connection),
        _preserve_consumed_tokens(connection),
    ):
        yield


@contextmanager
def _preserve_revoked_keys(connection: Connection) -> Iterator[None]:
    query = select(keys, workspaces.c.name).join(workspaces).where(keys.c.revoked_at.is_not(None))
    revoked_keys = connection.execute(query).all()
    yield
    for key in revoked_keys:
        # A key that the backup lacks is inserted, so that it stays revoked if a later backup is restored.
        values = key._asdict()
        workspace = values.pop("name")
        ensure_workspace(connection, workspace)
        values["workspace_id"] = select(workspaces.c.id).filter_by(name=workspace).scalar_subquery()
        connection.execute(
            build_insert(connection, keys)
            .values(values)
            .on_conflict_do_update(index_elements=["id"], set_={"revoked_at": key.revoked_at})
        )


@contextmanager
def _preserve_key_rotations(connection: Connection) -> Iterator[None]:
    """If the LTI key was rotated after the backup, keep the current keys."""
    latest_generation = select(func.coalesce(func.max(lti_tool_keys.c.generation), 0))
    generation = connection.execute(latest_generation).scalar_one()
    current_keys = [row._asdict() for row in connection.execute(select(lti_tool_keys))]
    yield
    if generation > connection.execute(latest_generation).scalar_one():
        connection.execute(lti_tool_keys.delete())
        connection.execute(lti_tool_keys.insert(), current_keys)


@contextmanager
def _preserve_consumed_tokens(connection: Connection) -> Iterator[None]:
    """A single-use token is deleted when it is used, so drop those that only the backup has."""
    key_ids = set(connection.scalars(select(keys.c.id)))
    columns = (lti_invitations.c.hash, lti_logins.c.state)
    unused_tokens = [set(connection.scalars(select(column))) for column in columns]
    yield
    if key_ids.isdisjoint(connection.scalars(select(keys.c.id))):
        return  # the backup is of another database, so absence does not imply use
    for column, unused in zip(columns, unused_tokens, strict=True):
        for token in set(connection.scalars(select(column))) - unused:
            connection.execute(column.table.delete().where(column == token))
