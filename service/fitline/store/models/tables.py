"""The table of saved models. A row never changes."""

from sqlalchemy import BigInteger, Column, ForeignKey, Index, Integer, LargeBinary, Table, Text

from fitline.store.metadata import UtcTimestamp, metadata

models = Table(
    "models",
    metadata,
    Column("id", Text, primary_key=True),
    Column("workspace_id", Integer, ForeignKey("workspaces.id"), nullable=False),
    Column("name", Text),
    Column("formula", Text, nullable=False),
    Column("n", BigInteger, nullable=False),
    # Not a foreign key, since a model outlives its dataset.
    Column("dataset", Text),
    Column("dataset_revision", BigInteger),
    Column("created_at", UtcTimestamp, nullable=False),
    # A `FrozenFit`, as JSON that the store does not parse.
    Column("body", LargeBinary, nullable=False),
    Index("ix_models_workspace_id", "workspace_id", "created_at", "id"),
)
