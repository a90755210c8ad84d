"""Queries on the scores of a class: the learners whose id starts with a resource link's `prefix`."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, select

from fitline.store.engines import match_prefix
from fitline.store.lti.scores import (
    UNDELIVERED_VALUES,
    QueuedScore,
    build_queued_values,
    decode_score,
    lti_scores,
)

_columns = lti_scores.c


def list_scores(
    connection: Connection, exercise_id: str, prefix: str, user_id: str | None = None
) -> list[QueuedScore]:
    """List the scores of `user_id` or of all users, including archived ones, oldest first."""
    query = select(lti_scores).where(_columns.exercise_id == exercise_id, _match_class(prefix, user_id))
    return list(map(decode_score, connection.execute(query.order_by(_columns.submitted_at))))


def list_user_scores(connection: Connection, platform_id: str, user_id: str) -> list[QueuedScore]:
    query = select(lti_scores).filter_by(platform_id=platform_id, user_id=user_id)
    return list(map(decode_score, connection.execute(query)))


def requeue_scores(
    connection: Connection,
    exercise_id: str,
    learners: Collection[str],
    line_item: str,
    can_read_results: bool,
) -> None:
    update = lti_scores.update().where(_match_learners(exercise_id, learners))
    connection.execute(update.where(_columns.line_item != line_item).values(UNDELIVERED_VALUES))
    values = {"line_item": line_item, "can_read_results": can_read_results, "is_confirmed": False}
    connection.execute(update.values(build_queued_values() | values))


def confirm_scores(connection: Connection, exercise_id: str, learners: Collection[str]) -> None:
    update = lti_scores.update().where(_match_learners(exercise_id, learners))
    connection.execute(update.values(is_confirmed=True))


def archive_scores(connection: Connection, prefix: str, user_id: str | None, is_new_term: bool) -> None:
    """Archive the scores of `user_id` or of all users, for every exercise that the link has had.

    In a new term, the scores are no longer sent, and no longer count as the column's best.
    """
    update = lti_scores.update().where(_match_class(prefix, user_id)).values(is_archived=True)
    if is_new_term:
        update = update.values(build_queued_values(has_line_item=False) | UNDELIVERED_VALUES)
    connection.execute(update)


def _match_class(prefix: str, user_id: str | None) -> ColumnElement[bool]:
    is_in_class = match_prefix(_columns.learner, prefix)
    return is_in_class if user_id is None else is_in_class & (_columns.user_id == user_id)


def _match_learners(exercise_id: str, learners: Collection[str]) -> ColumnElement[bool]:
    return (_columns.exercise_id == exercise_id) & _columns.learner.in_(learners) & ~_columns.is_archived
