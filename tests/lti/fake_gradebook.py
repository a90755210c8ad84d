"""The gradebook of the test platform. Its rules and messages follow Canvas's and Moodle's source."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from urllib.parse import urlencode

DEFAULT_LINE_ITEM = "course-1.link-1"
CANVAS_THROTTLED = ("403 Forbidden (Rate Limit Exceeded)\n", 403)
# Small, so that tests of a few learners cover Canvas's pagination.
_RESULTS_PAGE_SIZE = 2
# The column's maximum grade, which differs from the maximum of the tool's scores.
_COLUMN_MAXIMUM = 20


@dataclass
class Grade:
    score: float | None
    timestamp: datetime
    submission_count: int = 0
    is_overridden: bool = False


class FakeGradebook:
    """A mixin for a class that has `vendor`."""

    def init_gradebook(self):
        # `grades` is keyed by line item and user.
        self.students, self.accepted_scores, self.grades = set(), [], {}
        # Canvas's limit on submissions, and Moodle's lock on a column.
        self.allowed_attempts, self.is_locked = None, False
        # Hooks that run around a request. A return value replaces the response.
        self.before_score = self.after_score = self.before_results = lambda: None

    def accept_score(self, line_item, score):
        key, timestamp = (line_item, score["userId"]), datetime.fromisoformat(score["timestamp"])
        previous = self.grades.get(key, Grade(None, datetime.fromtimestamp(0, UTC)))
        is_new = score.get("https://canvas.instructure.com/lti/submission", {}).get("new_submission", True)
        reject = self._reject_like_canvas if self.vendor == "canvas" else self._reject_like_moodle
        if rejection := reject(score["userId"], timestamp, previous, is_new):
            return rejection
        self.accepted_scores.append(score)
        if not previous.is_overridden:
            is_final = (score["activityProgress"], score["gradingProgress"]) == ("Completed", "FullyGraded")
            value = score["scoreGiven"] / score["scoreMaximum"] if is_final else None
            self.grades[key] = Grade(value, timestamp, previous.submission_count + is_new)
        return self.after_score() or {}

    def _reject_like_canvas(self, user, timestamp, previous, is_new):
        if user not in self.students:
            return "User not found in course or is not a student", 422
        if timestamp < previous.timestamp:
            return "Provided timestamp before last updated timestamp", 400
        if is_new and previous.submission_count == self.allowed_attempts:
            return "The maximum number of allowed attempts has been reached for this submission", 422
        return None

    def _reject_like_moodle(self, user, timestamp, previous, is_new):
        """Moodle gives the cause in the reason phrase."""
        if user not in self.students:
            return "", "400 Incorrect score received"
        if int(timestamp.timestamp()) <= int(previous.timestamp.timestamp()):
            return "", "409 Refusing score with an earlier timestamp"
        return ("", 500) if self.is_locked else None

    def list_results(self, line_item, url, query):
        results = [
            {"userId": user}
            | (
                {}
                if grade.score is None
                else {
                    "resultScore": round(grade.score * _COLUMN_MAXIMUM, 5),
                    "resultMaximum": _COLUMN_MAXIMUM,
                }
            )
            for (column, user), grade in self.grades.items()
            if column == line_item and query.get("user_id", user) == user
        ]
        if self.vendor == "moodle":
            return ("<html>Call to a member function out() on null", 404) if "limit" in query else results
        end = int(query.get("from", 0)) + _RESULTS_PAGE_SIZE
        link = f'<{url}?{urlencode(query | {"from": end})}>; rel="next"'
        return results[end - _RESULTS_PAGE_SIZE : end], {"Link": link} if end < len(results) else {}

    def get_grade(self, user, line_item=DEFAULT_LINE_ITEM):
        grade = self.grades.get((line_item, user))
        return grade and grade.score

    def enter_grade(self, user, score):
        """Enter a grade as a teacher. Only Moodle protects it from later scores."""
        previous = self.grades.get((DEFAULT_LINE_ITEM, user), Grade(None, datetime.fromtimestamp(0, UTC)))
        is_overridden = self.vendor == "moodle"
        self.grades[DEFAULT_LINE_ITEM, user] = replace(previous, score=score, is_overridden=is_overridden)

    def reset_course(self):
        """The link keeps its id."""
        self.grades.clear()

    def restore_course(self, course, link):
        """Restore with user data: `link` is a new id, and its column has the old grades."""
        self.grades |= {(f"{course}.{link}", user): grade for (_, user), grade in self.grades.items()}
