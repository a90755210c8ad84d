"""Queries on exercises and attempts. Plans and graded answers are JSON that the store does not parse."""

from collections.abc import Collection, Iterator
from datetime import datetime

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import ColumnElement, Connection, Select, Table, select

from fitline.errors import NotFoundError
from fitline.store.engines import build_insert, match_prefix
from fitline.store.exercises.tables import exercise_attempts, exercise_learners, exercises
from fitline.store.ids import generate_id, is_valid_id
from fitline.store.metadata import get_utc_now
from fitline.store.pagination import fetch_page


class StoredExercise(Struct, frozen=True):
    id: str
    plan: str
    created_at: datetime


class StoredAttempt(Struct, frozen=True):
    learner: str
    score: float
    answers: str
    submitted_at: datetime


_SELECT_EXERCISES = select(exercises.c.id, exercises.c.plan, exercises.c.created_at)
_SELECT_ATTEMPTS = select(*exercise_attempts.c[StoredAttempt.__struct_fields__])


def add_exercise(connection: Connection, workspace_id: int, plan: str) -> StoredExercise:
    exercise = StoredExercise(generate_id(), plan, get_utc_now())
    connection.execute(exercises.insert(), asdict(exercise) | {"workspace_id": workspace_id})
    return exercise


def get_exercise(connection: Connection, workspace_id: int, exercise_id: str) -> StoredExercise:
    return _fetch_exercise(connection, _select_workspace_exercises(workspace_id), exercise_id)


def list_exercises(
    connection: Connection, workspace_id: int, limit: int, after: str | None, ids: Collection[str] | None
) -> tuple[list[StoredExercise], str | None]:
    query = _select_workspace_exercises(workspace_id)
    if ids is not None:
        query = query.where(exercises.c.id.in_(list(filter(is_valid_id, ids))))
    rows, next_token = fetch_page(connection, query, exercises, after, limit)
    return [StoredExercise(row.id, row.plan, row.created_at) for row in rows], next_token


def lock_exercise(connection: Connection, workspace_id: int, exercise_id: str) -> StoredExercise:
    return _fetch_exercise(
        connection, _select_workspace_exercises(workspace_id).with_for_update(), exercise_id
    )


def update_plan(connection: Connection, exercise_id: str, plan: str) -> None:
    connection.execute(exercises.update().values(plan=plan).filter_by(id=exercise_id))


def delete_exercise(connection: Connection, workspace_id: int, exercise_id: str) -> StoredExercise:
    exercise = lock_exercise(connection, workspace_id, exercise_id)
    connection.execute(exercises.delete().where(exercises.c.id == exercise.id))
    return exercise


def lock_learner(connection: Connection, workspace_id: int, exercise_id: str, learner: str) -> None:
    """Block the learner's other attempts, and the exercise's deletion, until the transaction ends."""
    query = _select_workspace_exercises(workspace_id).with_for_update(read=True, key_share=True)
    _fetch_exercise(connection, query, exercise_id)
    insert = build_insert(connection, exercise_learners)
    # An update that changes nothing still takes the row's lock.
    upsert = insert.on_conflict_do_update(
        index_elements=["exercise_id", "learner"], set_={"learner": insert.excluded.learner}
    )
    connection.execute(upsert, {"exercise_id": exercise_id, "learner": learner})


def get_extra_attempts(connection: Connection, exercise_id: str, learner: str) -> int:
    query = select(exercise_learners.c.extra_attempts)
    return connection.scalar(query.where(_match_learner(exercise_learners, exercise_id, learner))) or 0


def set_extra_attempts(connection: Connection, exercise_id: str, learner: str, count: int) -> None:
    update = exercise_learners.update().values(extra_attempts=count)
    connection.execute(update.where(_match_learner(exercise_learners, exercise_id, learner)))


def list_scores(connection: Connection, exercise_id: str, learner: str) -> list[float]:
    query = select(exercise_attempts.c.score).where(_match_learner(exercise_attempts, exercise_id, learner))
    return list(connection.scalars(query.order_by(exercise_attempts.c.number)))


def add_attempt(connection: Connection, exercise_id: str, number: int, attempt: StoredAttempt) -> None:
    values = asdict(attempt) | {"exercise_id": exercise_id, "number": number}
    connection.execute(exercise_attempts.insert(), values)


def find_latest_attempt(connection: Connection, exercise_id: str, learner: str) -> StoredAttempt | None:
    query = _SELECT_ATTEMPTS.where(_match_learner(exercise_attempts, exercise_id, learner))
    row = connection.execute(query.order_by(exercise_attempts.c.number.desc()).limit(1)).first()
    return StoredAttempt(*row) if row else None


def list_attempts(connection: Connection, exercise_id: str, learner: str) -> list[StoredAttempt]:
    query = _SELECT_ATTEMPTS.where(_match_learner(exercise_attempts, exercise_id, learner))
    return [StoredAttempt(*row) for row in connection.execute(query.order_by(exercise_attempts.c.number))]


def iter_class_attempts(connection: Connection, exercise_id: str, prefix: str) -> Iterator[StoredAttempt]:
    """Yield the attempts of the learners whose id starts with `prefix`, by learner and then oldest first."""
    columns = exercise_attempts.c
    query = _SELECT_ATTEMPTS.where(columns.exercise_id == exercise_id, match_prefix(columns.learner, prefix))
    rows = connection.execute(query.order_by(columns.learner, columns.number))
    return (StoredAttempt(*row) for row in rows)


def delete_learner(connection: Connection, exercise_id: str, learner: str) -> None:
    connection.execute(
        exercise_learners.delete().where(_match_learner(exercise_learners, exercise_id, learner))
    )


def delete_class(connection: Connection, exercise_id: str, prefix: str) -> list[str]:
    """Delete and return the learners whose id starts with `prefix`."""
    columns = exercise_learners.c
    delete = exercise_learners.delete().where(
        columns.exercise_id == exercise_id, match_prefix(columns.learner, prefix)
    )
    return list(connection.scalars(delete.returning(columns.learner)))


def _select_workspace_exercises(workspace_id: int) -> Select[str, str, datetime]:
    return _SELECT_EXERCISES.where(exercises.c.workspace_id == workspace_id)


def _match_learner(table: Table, exercise_id: str, learner: str) -> ColumnElement[bool]:
    return (table.c.exercise_id == exercise_id) & (table.c.learner == learner)


def _fetch_exercise(
    connection: Connection, query: Select[str, str, datetime], exercise_id: str
) -> StoredExercise:
    row = connection.execute(query.filter_by(id=exercise_id)).first() if is_valid_id(exercise_id) else None
    if row is None:
        raise NotFoundError("There is no such exercise. `GET /exercises` lists them.")
    return StoredExercise(*row)
