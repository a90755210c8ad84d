"""Cache the statistics of formulas, which appends keep up to date."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "cached_formulas",
        sa.Column("dataset_id", sa.Text, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("used_revision", sa.BigInteger, nullable=False),
        sa.Column("used_at", sa.BigInteger, nullable=False),
        sa.Column("byte_count", sa.Integer, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("dataset_id", "key", name="pk_cached_formulas"),
        sa.ForeignKeyConstraint(
            ["dataset_id"], ["datasets.id"], name="fk_cached_formulas_dataset_id", ondelete="CASCADE"
        ),
    )
