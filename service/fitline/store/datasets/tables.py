"""The tables of datasets. Each primary key starts with the dataset's id, and deletion cascades from it."""

from sqlalchemy import BigInteger, Column, Double, ForeignKey, Index, Integer, LargeBinary, Table, Text

from fitline.store.metadata import UtcTimestamp, metadata

# Marks a deleted dataset whose rows `purging` has yet to purge. Live revisions start at 1.
TOMBSTONE_REVISION = 0

datasets = Table(
    "datasets",
    metadata,
    Column("id", Text, primary_key=True),
    Column("workspace_id", Integer, ForeignKey("workspaces.id"), nullable=False),
    Column("name", Text),
    Column("revision", BigInteger, nullable=False),
    Column("row_count", BigInteger, nullable=False),
    Column("next_row", BigInteger, nullable=False),
    # `DatasetRecord.pin_count`: the number of exercises that are built on the dataset.
    Column("holds", Integer, nullable=False),
    Column("created_at", UtcTimestamp, nullable=False),
    Column("updated_at", UtcTimestamp, nullable=False),
    # `DatasetRecord.schema`, as JSON.
    Column("outline", Text, nullable=False),
    # `DatasetRecord.statistics`, as JSON. Null unless the default x and y are set.
    Column("sums", Text),
    Index("ix_datasets_workspace_id", "workspace_id", "created_at", "id"),
)


def _create_dataset_id_column() -> Column[str]:
    return Column("dataset_id", ForeignKey(datasets.c.id, ondelete="CASCADE"), primary_key=True)


# A chunk is a range of adjacent rows. `chunk_encoding` defines the binary columns here and in `cells`.
chunks = Table(
    "chunks",
    metadata,
    _create_dataset_id_column(),
    Column("first_row", BigInteger, primary_key=True),
    Column("row_count", Integer, nullable=False),
    Column("runs", LargeBinary, nullable=False),
    Column("text_bytes", BigInteger, nullable=False),
    # The ranges of the default x and y, from which the dataset's ranges are recomputed after a deletion.
    Column("min_x", Double),
    Column("max_x", Double),
    Column("min_y", Double),
    Column("max_y", Double),
    # Lets a `window` skip chunks. Null if an older release wrote the chunk after the migration.
    Column("maxima", LargeBinary),
)

# One column of one chunk. There is no row for a column whose cells are all missing.
cells = Table(
    "cells",
    metadata,
    _create_dataset_id_column(),
    Column("first_row", BigInteger, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("numbers", LargeBinary),
    Column("texts", LargeBinary),
)

# Results of the current revision only: each write deletes those of its dataset.
cached_results = Table(
    "cached_results",
    metadata,
    _create_dataset_id_column(),
    Column("key", Text, primary_key=True),
    Column("stored_at", UtcTimestamp, nullable=False, index=True),
    Column("media_type", Text, nullable=False),
    Column("body", LargeBinary, nullable=False),
)

# The statistics of recently fitted formulas. `formula_statistics` defines `key` and `body`.
cached_formulas = Table(
    "cached_formulas",
    metadata,
    _create_dataset_id_column(),
    Column("key", Text, primary_key=True),
    # The dataset's revision that `body` describes, and the one at which a fit last recorded its use.
    Column("revision", BigInteger, nullable=False),
    Column("used_revision", BigInteger, nullable=False),
    Column("used_at", UtcTimestamp, nullable=False),
    Column("byte_count", Integer, nullable=False),
    Column("body", LargeBinary, nullable=False),
)

# The datasets that have unreachable rows for `purging` to delete.
pending_purges = Table("pending_purges", metadata, _create_dataset_id_column())
