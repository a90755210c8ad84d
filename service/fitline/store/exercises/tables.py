"""The tables of exercises. Deleting an exercise or a learner cascades to the rows that refer to it."""

from sqlalchemy import Column, Double, ForeignKey, ForeignKeyConstraint, Index, Integer, Table, Text

from fitline.store.metadata import UtcTimestamp, metadata

exercises = Table(
    "exercises",
    metadata,
    Column("id", Text, primary_key=True),
    Column("workspace_id", Integer, ForeignKey("workspaces.id"), nullable=False),
    # JSON
    Column("plan", Text, nullable=False),
    Column("created_at", UtcTimestamp, nullable=False),
    Index(None, "workspace_id", "created_at"),
)

# Locking a learner's row serializes their attempts.
exercise_learners = Table(
    "exercise_learners",
    metadata,
    Column("exercise_id", Text, ForeignKey("exercises.id", ondelete="CASCADE"), primary_key=True),
    Column("learner", Text, primary_key=True),
    # Granted in addition to the exercise's `max_attempts`.
    Column("extra_attempts", Integer, nullable=False, server_default="0"),
)

exercise_attempts = Table(
    "exercise_attempts",
    metadata,
    Column("exercise_id", Text, primary_key=True),
    Column("learner", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("score", Double, nullable=False),
    # JSON
    Column("answers", Text, nullable=False),
    Column("submitted_at", UtcTimestamp, nullable=False),
    ForeignKeyConstraint(
        ["exercise_id", "learner"],
        ["exercise_learners.exercise_id", "exercise_learners.learner"],
        ondelete="CASCADE",
    ),
)
