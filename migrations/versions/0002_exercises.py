"""Create the tables of exercises, learners and attempts."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "exercises",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("workspace_id", sa.Integer, nullable=False),
        sa.Column("plan", sa.Text, nullable=False),
        sa.Column("created_at", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_exercises"),
        sa.ForeignKeyConstraint(["workspace_id"], ["workspaces.id"], name="fk_exercises_workspace_id"),
    )
    op.create_index("ix_exercises_workspace_id", "exercises", ["workspace_id", "created_at"])
    op.create_table(
        "exercise_learners",
        sa.Column("exercise_id", sa.Text, nullable=False),
        sa.Column("learner", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("exercise_id", "learner", name="pk_exercise_learners"),
        sa.ForeignKeyConstraint(
            ["exercise_id"], ["exercises.id"], name="fk_exercise_learners_exercise_id", ondelete="CASCADE"
        ),
    )
    op.create_table(
        "exercise_attempts",
        sa.Column("exercise_id", sa.Text, nullable=False),
        sa.Column("learner", sa.Text, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("score", sa.Double, nullable=False),
        sa.Column("answers", sa.Text, nullable=False),
        sa.Column("submitted_at", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("exercise_id", "learner", "number", name="pk_exercise_attempts"),
        sa.ForeignKeyConstraint(
            ["exercise_id", "learner"],
            ["exercise_learners.exercise_id", "exercise_learners.learner"],
            name="fk_exercise_attempts_exercise_id",
            ondelete="CASCADE",
        ),
    )
