"""Record which learner each stored idempotent response belongs to."""

import json
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SELECT_RESPONSES = sa.text(
    "SELECT workspace_id, key, subject, answer FROM idempotency_keys "
    "WHERE subject IN (SELECT id FROM exercises)"
)
_SELECT_ATTEMPTS = sa.text(
    "SELECT exercise_id, number, submitted_at, learner FROM exercise_attempts "
    "WHERE exercise_id IN (SELECT subject FROM idempotency_keys)"
)
_SET_LEARNER = sa.text(
    "UPDATE idempotency_keys SET learner = :learner WHERE workspace_id = :workspace_id AND key = :key"
)


def upgrade() -> None:
    op.add_column("idempotency_keys", sa.Column("learner", sa.Text))
    connection = op.get_bind()
    # A response does not name its learner, but has the attempt's number and timestamp.
    learners = {tuple(row[:3]): row.learner for row in connection.execute(_SELECT_ATTEMPTS)}
    for workspace_id, key, exercise_id, response_json in connection.execute(_SELECT_RESPONSES).all():
        response = json.loads(response_json)
        if "submitted_at" in response:
            timestamp = (datetime.fromisoformat(response["submitted_at"]) - _EPOCH) // timedelta.resolution
            learner = learners.get((exercise_id, response["number"], timestamp))
            connection.execute(_SET_LEARNER, {"learner": learner, "workspace_id": workspace_id, "key": key})
