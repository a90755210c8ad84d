"""Encrypt the LTI private keys."""

import sqlalchemy as sa
from alembic import context, op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    keys = op.get_bind().exec_driver_sql("SELECT generation, private_pem FROM lti_tool_keys").all()
    rows = [
        {"generation": generation, "encrypted_pem": context.config.attributes["cipher"].encrypt(private_pem)}
        for generation, private_pem in keys
    ]
    # An UPDATE would leave the plaintext in PostgreSQL's table file, as dead tuples.
    op.drop_table("lti_tool_keys")
    table = op.create_table(
        "lti_tool_keys",
        sa.Column("generation", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("encrypted_pem", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("generation", name="pk_lti_tool_keys"),
    )
    op.bulk_insert(table, rows)
