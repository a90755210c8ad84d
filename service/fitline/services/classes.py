"""Use cases of the class of one LMS resource link: its scores, and resets.

A reset deletes nothing. It archives a user's learner id, and the user continues under a new one, which has
new data: they may have seen the solution to the old data.
"""

from collections.abc import Collection
from itertools import chain, count

from fitline.errors import NotFoundError
from fitline.store.database import Database
from fitline.store.lti import class_scores
from fitline.store.lti.scores import QueuedScore


class ClassService:
    """Every method is confined to the learner ids that start with `prefix`."""

    def __init__(self, database: Database, exercise_id: str, prefix: str) -> None:
        self._database, self._exercise_id, self._prefix = database, exercise_id, prefix

    def list_scores(self, user_id: str | None = None) -> list[QueuedScore]:
        with self._database.begin_read() as connection:
            return class_scores.list_scores(connection, self._exercise_id, self._prefix, user_id)

    def get_score(self, learner: str) -> QueuedScore:
        if score := next((score for score in self.list_scores() if score.learner == learner), None):
            return score
        raise NotFoundError("This activity has no such learner. Open it from your course again.")

    def find_current_score(self, user_id: str) -> QueuedScore | None:
        return next((score for score in self.list_scores(user_id) if not score.is_archived), None)

    def resolve_learner_id(self, user_id: str, first_learner_id: str) -> str:
        """Return the id of the user's current score or, if there is none, their first unused id."""
        is_archived = {score.learner: score.is_archived for score in self.list_scores(user_id)}
        current_ids = (learner for learner in is_archived if not is_archived[learner])
        all_ids = chain([first_learner_id], (f"{first_learner_id}-{number}" for number in count(2)))
        return next(chain(current_ids, (learner for learner in all_ids if learner not in is_archived)))

    def resend_scores(self, learners: Collection[str], line_item: str, can_read_results: bool) -> None:
        with self._database.begin_write() as connection:
            class_scores.requeue_scores(connection, self._exercise_id, learners, line_item, can_read_results)

    def confirm_scores(self, scores: Collection[QueuedScore]) -> None:
        """Record that the gradebook has a result for each of `scores`."""
        if learners := [score.learner for score in scores if not score.is_confirmed]:
            with self._database.begin_write() as connection:
                class_scores.confirm_scores(connection, self._exercise_id, learners)

    def reset_user(self, user_id: str, is_new_term: bool) -> None:
        with self._database.begin_write() as connection:
            class_scores.archive_scores(connection, self._prefix, user_id, is_new_term)

    def reset_class(self) -> None:
        with self._database.begin_write() as connection:
            class_scores.archive_scores(connection, self._prefix, None, is_new_term=True)
