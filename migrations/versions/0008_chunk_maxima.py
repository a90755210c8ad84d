"""Record an upper bound on each column of each chunk, so that a `window` can skip chunks."""

import json

import numpy as np
import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_IN_CHUNK = "dataset_id = :dataset AND first_row = :first"
_SELECT_CHUNKS = sa.text("SELECT first_row FROM chunks WHERE dataset_id = :dataset")
_SELECT_CELLS = sa.text(f"SELECT position, numbers, texts IS NOT NULL FROM cells WHERE {_IN_CHUNK}")
_UPDATE_CHUNK = sa.text(f"UPDATE chunks SET maxima = :maxima WHERE {_IN_CHUNK}")


def upgrade() -> None:
    op.add_column("chunks", sa.Column("maxima", sa.LargeBinary))
    connection = op.get_bind()
    # Revision 0 marks a deleted dataset.
    for dataset, outline in connection.exec_driver_sql(
        "SELECT id, outline FROM datasets WHERE revision > 0"
    ).all():
        column_count = len(json.loads(outline)["headings"])
        for first_row in connection.scalars(_SELECT_CHUNKS, {"dataset": dataset}).all():
            key, maxima = {"dataset": dataset, "first": first_row}, np.full(column_count, -np.inf, "<f8")
            for position, numbers, has_texts in connection.execute(_SELECT_CELLS, key):
                maxima[position] = np.inf if has_texts else np.fmax.reduce(np.frombuffer(numbers, "<f8"))
            connection.execute(_UPDATE_CHUNK, key | {"maxima": maxima.tobytes()})
