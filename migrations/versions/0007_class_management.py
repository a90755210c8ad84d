"""Add granted attempts, each course's wording, and what is known of each score's gradebook entry."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column(
        "exercise_learners", sa.Column("extra_attempts", sa.Integer, nullable=False, server_default="0")
    )
    op.add_column("lti_placements", sa.Column("wording", sa.Text))
    for name in ("can_read_results", "is_confirmed", "is_archived"):
        op.add_column("lti_scores", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("lti_scores", sa.Column("user_kind", sa.Text, nullable=False, server_default="learner"))
    op.add_column("lti_scores", sa.Column("sent_score", sa.Double))
    op.execute(
        "UPDATE lti_scores SET sent_score = score "
        "WHERE line_item IS NOT NULL AND due_at IS NULL AND problem IS NULL"
    )
    op.create_index("ix_lti_scores_user_id", "lti_scores", ["user_id"])
