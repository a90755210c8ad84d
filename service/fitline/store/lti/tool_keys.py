"""The tool's encrypted private keys."""

from sqlalchemy import Column, Connection, Integer, Table, Text, select

from fitline.store.engines import build_insert
from fitline.store.metadata import metadata

lti_tool_keys = Table(
    "lti_tool_keys",
    metadata,
    Column("generation", Integer, primary_key=True, autoincrement=False),
    Column("encrypted_pem", Text, nullable=False),
)


def fetch_encrypted_pems(connection: Connection) -> dict[int, str]:
    """Return the keys by generation, oldest first."""
    rows = connection.execute(select(lti_tool_keys).order_by("generation"))
    return {row.generation: row.encrypted_pem for row in rows}


def insert_tool_key(connection: Connection, generation: int, encrypted_pem: str) -> None:
    """Insert the key, unless `generation` already has one."""
    insert = build_insert(connection, lti_tool_keys).on_conflict_do_nothing()
    connection.execute(insert, {"generation": generation, "encrypted_pem": encrypted_pem})


def delete_tool_keys(connection: Connection, before_generation: int) -> None:
    connection.execute(lti_tool_keys.delete().where(lti_tool_keys.c.generation < before_generation))
