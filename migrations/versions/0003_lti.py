"""Create the LTI tables: platforms, invitations, logins, tool keys, placements and the score outbox."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _create_platform_tables()
    _create_login_table()
    _create_placement_table()
    _create_score_table()


def _build_required_columns(column_type: type[sa.types.TypeEngine[Any]], *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, column_type, nullable=False) for name in names]


def _build_workspace_column(table: str) -> sa.Column[Any]:
    foreign_key = sa.ForeignKey("workspaces.id", name=f"fk_{table}_workspace_id")
    return sa.Column("workspace_id", sa.Integer, foreign_key, nullable=False)


def _build_cascading_column(table: str, column: str, target: str) -> sa.Column[Any]:
    foreign_key = sa.ForeignKey(target, name=f"fk_{table}_{column}", ondelete="CASCADE")
    return sa.Column(column, sa.Text, foreign_key, nullable=False)


def _create_platform_tables() -> None:
    op.create_table(
        "lti_platforms",
        *_build_required_columns(sa.Text, "id"),
        _build_workspace_column("lti_platforms"),
        *_build_required_columns(
            sa.Text, "issuer", "client_id", "auth_url", "token_url", "token_audience", "keys_url"
        ),
        *_build_required_columns(sa.JSON, "origins"),
        sa.Column("deployments", sa.JSON),
        sa.PrimaryKeyConstraint("id", name="pk_lti_platforms"),
        sa.UniqueConstraint("issuer", "client_id", name="uq_lti_platforms_issuer"),
    )
    op.create_table(
        "lti_invitations",
        *_build_required_columns(sa.Text, "hash"),
        _build_workspace_column("lti_invitations"),
        *_build_required_columns(sa.BigInteger, "expires_at"),
        sa.PrimaryKeyConstraint("hash", name="pk_lti_invitations"),
    )
    op.create_table(
        "lti_tool_keys",
        sa.Column("generation", sa.Integer, nullable=False, autoincrement=False),
        *_build_required_columns(sa.Text, "private_pem"),
        sa.PrimaryKeyConstraint("generation", name="pk_lti_tool_keys"),
    )


def _create_login_table() -> None:
    op.create_table(
        "lti_logins",
        *_build_required_columns(sa.Text, "state", "cookie_hash", "nonce"),
        _build_cascading_column("lti_logins", "platform_id", "lti_platforms.id"),
        *_build_required_columns(sa.BigInteger, "expires_at"),
        sa.PrimaryKeyConstraint("state", name="pk_lti_logins"),
    )
    op.create_index("ix_lti_logins_expires_at", "lti_logins", ["expires_at"])


def _create_placement_table() -> None:
    op.create_table(
        "lti_placements",
        *_build_required_columns(sa.Text, "holder"),
        _build_cascading_column("lti_placements", "exercise_id", "exercises.id"),
        sa.PrimaryKeyConstraint("holder", "exercise_id", name="pk_lti_placements"),
    )
    op.create_index("ix_lti_placements_exercise_id", "lti_placements", ["exercise_id"])


def _create_score_table() -> None:
    op.create_table(
        "lti_scores",
        *_build_required_columns(sa.Text, "exercise_id", "learner"),
        _build_cascading_column("lti_scores", "platform_id", "lti_platforms.id"),
        *_build_required_columns(sa.Text, "user_id"),
        sa.Column("name", sa.Text),
        sa.Column("line_item", sa.Text),
        *_build_required_columns(sa.Double, "score"),
        *_build_required_columns(sa.BigInteger, "submitted_at", "leased_until"),
        *_build_required_columns(sa.Integer, "version", "failures"),
        sa.Column("due_at", sa.BigInteger),
        *_build_required_columns(sa.Boolean, "maybe_sent"),
        sa.Column("problem", sa.Text),
        sa.PrimaryKeyConstraint("exercise_id", "learner", name="pk_lti_scores"),
        sa.ForeignKeyConstraint(
            ["exercise_id", "learner"],
            ["exercise_learners.exercise_id", "exercise_learners.learner"],
            name="fk_lti_scores_exercise_id",
            ondelete="CASCADE",
        ),
    )
    op.create_index("ix_lti_scores_due_at", "lti_scores", ["due_at"])
