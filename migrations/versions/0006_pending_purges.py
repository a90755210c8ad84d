"""Queue the datasets whose deleted rows are not yet purged."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "pending_purges",
        sa.Column("dataset_id", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("dataset_id", name="pk_pending_purges"),
        sa.ForeignKeyConstraint(
            ["dataset_id"], ["datasets.id"], name="fk_pending_purges_dataset_id", ondelete="CASCADE"
        ),
    )
