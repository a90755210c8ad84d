"""Placements, which list an exercise for a course or an instructor. Owners are stored as pseudonyms."""

from collections.abc import Collection

from sqlalchemy import Column, Connection, ForeignKey, Table, Text, select

from fitline.store.engines import build_insert
from fitline.store.exercises.tables import exercises
from fitline.store.metadata import metadata

lti_placements = Table(
    "lti_placements",
    metadata,
    # The owner: a course, or the instructor who added the exercise to one.
    Column("holder", Text, primary_key=True),
    Column("exercise_id", ForeignKey(exercises.c.id, ondelete="CASCADE"), primary_key=True, index=True),
    # JSON: the owner's corrections, which apply over the exercise's own wording.
    Column("wording", Text),
)


def add_placement(connection: Connection, exercise_id: str, *owners: str) -> None:
    values = [{"holder": owner, "exercise_id": exercise_id} for owner in owners]
    connection.execute(build_insert(connection, lti_placements).values(values).on_conflict_do_nothing())


def list_placed_exercises(connection: Connection, *owners: str) -> list[str]:
    query = select(lti_placements.c.exercise_id).where(lti_placements.c.holder.in_(owners)).distinct()
    return list(connection.scalars(query))


def find_wordings(connection: Connection, owner: str, exercise_ids: Collection[str]) -> dict[str, str]:
    """Return the owner's corrections, by exercise id."""
    columns = lti_placements.c
    query = select(columns.exercise_id, columns.wording).where(
        columns.holder == owner, columns.exercise_id.in_(exercise_ids), columns.wording.is_not(None)
    )
    return {row.exercise_id: row.wording for row in connection.execute(query)}


def set_wording(connection: Connection, exercise_id: str, wording: str, *owners: str) -> None:
    add_placement(connection, exercise_id, *owners)
    update = lti_placements.update().values(wording=wording).filter_by(exercise_id=exercise_id)
    connection.execute(update.where(lti_placements.c.holder.in_(owners)))
