"""Create the tables of workspaces, API keys and datasets."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    _create_key_tables()
    _create_dataset_table()
    _create_row_tables()
    _create_cache_table()
    _create_idempotency_table()


def _build_required_column(name: str, column_type: type[sa.types.TypeEngine[Any]]) -> sa.Column[Any]:
    return sa.Column(name, column_type, nullable=False)


def _build_workspace_column(table: str) -> sa.Column[Any]:
    foreign_key = sa.ForeignKey("workspaces.id", name=f"fk_{table}_workspace_id")
    return sa.Column("workspace_id", sa.Integer, foreign_key, nullable=False)


def _build_dataset_column(table: str) -> sa.Column[Any]:
    foreign_key = sa.ForeignKey("datasets.id", name=f"fk_{table}_dataset_id", ondelete="CASCADE")
    return sa.Column("dataset_id", sa.Text, foreign_key, nullable=False)


def _create_key_tables() -> None:
    op.create_table(
        "workspaces",
        _build_required_column("id", sa.Integer),
        _build_required_column("name", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_workspaces"),
        sa.UniqueConstraint("name", name="uq_workspaces_name"),
    )
    op.create_table(
        "keys",
        _build_required_column("id", sa.Text),
        _build_required_column("hash", sa.Text),
        _build_workspace_column("keys"),
        _build_required_column("read_only", sa.Boolean),
        _build_required_column("created_at", sa.BigInteger),
        sa.Column("revoked_at", sa.BigInteger),
        sa.PrimaryKeyConstraint("id", name="pk_keys"),
        sa.UniqueConstraint("hash", name="uq_keys_hash"),
    )


def _create_dataset_table() -> None:
    op.create_table(
        "datasets",
        _build_required_column("id", sa.Text),
        _build_workspace_column("datasets"),
        sa.Column("name", sa.Text),
        _build_required_column("revision", sa.BigInteger),
        _build_required_column("row_count", sa.BigInteger),
        _build_required_column("next_row", sa.BigInteger),
        _build_required_column("holds", sa.Integer),
        _build_required_column("created_at", sa.BigInteger),
        _build_required_column("updated_at", sa.BigInteger),
        _build_required_column("outline", sa.Text),
        sa.Column("sums", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_datasets"),
    )
    op.create_index("ix_datasets_workspace_id", "datasets", ["workspace_id", "created_at", "id"])


def _create_row_tables() -> None:
    op.create_table(
        "chunks",
        _build_dataset_column("chunks"),
        _build_required_column("first_row", sa.BigInteger),
        _build_required_column("row_count", sa.Integer),
        _build_required_column("runs", sa.LargeBinary),
        _build_required_column("text_bytes", sa.BigInteger),
        *(sa.Column(name, sa.Double) for name in ("min_x", "max_x", "min_y", "max_y")),
        sa.PrimaryKeyConstraint("dataset_id", "first_row", name="pk_chunks"),
    )
    op.create_table(
        "cells",
        _build_dataset_column("cells"),
        _build_required_column("first_row", sa.BigInteger),
        _build_required_column("position", sa.Integer),
        sa.Column("numbers", sa.LargeBinary),
        sa.Column("texts", sa.LargeBinary),
        sa.PrimaryKeyConstraint("dataset_id", "first_row", "position", name="pk_cells"),
    )
    if op.get_bind().dialect.name == "postgresql":
        # Compressing doubles takes several times as long as writing them.
        op.execute("ALTER TABLE cells ALTER numbers SET STORAGE EXTERNAL, ALTER texts SET STORAGE EXTERNAL")


def _create_cache_table() -> None:
    op.create_table(
        "cached_results",
        _build_dataset_column("cached_results"),
        _build_required_column("key", sa.Text),
        _build_required_column("stored_at", sa.BigInteger),
        _build_required_column("media_type", sa.Text),
        _build_required_column("body", sa.LargeBinary),
        sa.PrimaryKeyConstraint("dataset_id", "key", name="pk_cached_results"),
    )
    op.create_index("ix_cached_results_stored_at", "cached_results", ["stored_at"])
    if op.get_bind().dialect.name == "postgresql":
        # Compressing a page of residuals takes as long as computing it.
        op.execute("ALTER TABLE cached_results ALTER body SET STORAGE EXTERNAL")


def _create_idempotency_table() -> None:
    op.create_table(
        "idempotency_keys",
        _build_workspace_column("idempotency_keys"),
        _build_required_column("key", sa.Text),
        _build_required_column("fingerprint", sa.Text),
        _build_required_column("created_at", sa.BigInteger),
        sa.Column("subject", sa.Text),
        sa.Column("answer", sa.Text),
        sa.PrimaryKeyConstraint("workspace_id", "key", name="pk_idempotency_keys"),
    )
    op.create_index("ix_idempotency_keys_created_at", "idempotency_keys", ["created_at"])
    op.create_index("ix_idempotency_keys_subject", "idempotency_keys", ["subject"])
