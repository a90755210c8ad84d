"""Use cases of exercises in an LMS course: where they are placed, and the course's own wording."""

import msgspec

from fitline.services.exercises import ExerciseService
from fitline.services.options import ExerciseOptions
from fitline.store.lti.placements import add_placement, find_wordings, list_placed_exercises, set_wording
from fitline.teaching.exercises.plan import RowPool
from fitline.teaching.exercises.responses import Exercise
from fitline.teaching.exercises.wording import WordingOptions, reword_plan

_MAX_LISTED_EXERCISES = 1_000


class CourseService:
    """The pseudonyms of a `course`, a `user` and that user as its `instructor` each own placements."""

    def __init__(self, exercises: ExerciseService, course: str, user: str, instructor: str) -> None:
        self._database, self._exercises = exercises.database, exercises
        self._course, self._user, self._instructor = course, user, instructor

    def list_exercises(self) -> list[Exercise]:
        """Return the course's exercises, and those that the user placed in other courses, newest first."""
        with self._database.begin_read() as connection:
            exercise_ids = list_placed_exercises(connection, self._course, self._user)
        exercises = self._exercises.list_exercises(_MAX_LISTED_EXERCISES, ids=exercise_ids).exercises
        return sorted(exercises, key=lambda exercise: exercise.created_at, reverse=True)

    def create_exercise(self, options: ExerciseOptions, uploaded_pool: RowPool | None) -> Exercise:
        owners = (self._course, self._user, self._instructor)
        return self._exercises.create_exercise(options, uploaded_pool=uploaded_pool, placement_owners=owners)

    def place_exercise(self, exercise_id: str, is_author: bool) -> Exercise:
        """`is_author` also lists the exercise in the user's other courses."""
        with self._database.begin_write() as connection:
            self._exercises.read_plan(connection, exercise_id)  # raises for another workspace's exercise
            # A copied course starts with the corrections that this user made in the original.
            wording = find_wordings(connection, self._user, [exercise_id]).get(exercise_id)
            if wording and exercise_id not in list_placed_exercises(connection, self._course):
                set_wording(connection, exercise_id, wording, self._course)
            add_placement(connection, exercise_id, self._course, self._instructor)
            if is_author:
                add_placement(connection, exercise_id, self._user)
        return self._exercises.get_exercise(exercise_id)

    def reword_exercise(self, exercise_id: str, wording: WordingOptions) -> None:
        """Replace this course's corrections. Other courses that use the exercise are not affected."""
        with self._database.begin_write() as connection:
            reword_plan(self._exercises.read_plan(connection, exercise_id), wording)  # validates `wording`
            set_wording(
                connection, exercise_id, msgspec.json.encode(wording).decode(), self._course, self._user
            )

    def has_launched_as_instructor(self) -> bool:
        with self._database.begin_read() as connection:
            return bool(list_placed_exercises(connection, self._instructor))
