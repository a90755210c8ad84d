"""State that all LTI requests share, and the context of one authenticated request."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from flask import Response, request

from fitline.api.context import AppState
from fitline.errors import FitlineError
from fitline.lti.grades.gradebook_client import Grades
from fitline.lti.grades.outbox import Outbox
from fitline.lti.protocol.claims import Role
from fitline.lti.protocol.jwks_cache import JwksCache
from fitline.lti.protocol.session import Session, sign_session, verify_session
from fitline.lti.views import rendering
from fitline.services.classes import ClassService
from fitline.services.courses import CourseService
from fitline.services.exercises import ExerciseService
from fitline.services.learner_records import LearnerRecordService
from fitline.services.platforms import get_platform
from fitline.store.lti.platforms import Platform

# A page waits this long for the gradebook, and is then shown without it.
GRADEBOOK_TIMEOUT_SECONDS = 8.0


class Tool:
    """The per-process state of the LTI tool."""

    def __init__(self, state: AppState) -> None:
        self.settings, self.database = state.settings, state.database
        # An instructor has no API key, so an upload gets the limits of a request without one.
        self.upload_limits, self._limiter = state.keyless_limits, state.limiter
        self.jwks_cache = JwksCache(state.settings)
        self.outbox = Outbox(state.settings, state.database)

    @contextmanager
    def hold_slot(self) -> Iterator[None]:
        """Hold one of the worker's slots for expensive work."""
        self._limiter.acquire_slot()
        try:
            yield
        finally:
            self._limiter.release_slot()


class LaunchContext:
    """One request from a user whose launch was verified."""

    def __init__(self, tool: Tool, platform: Platform, session: Session, token: str | None = None) -> None:
        self.tool, self.platform, self.session = tool, platform, session
        course = session.context_pseudonym
        self.exercises = ExerciseService(
            tool.database, platform.workspace_id, tool.settings.limits, course=course
        )
        self.courses = CourseService(
            self.exercises, course, session.user_pseudonym, session.instructor_pseudonym
        )
        self.records = LearnerRecordService(self.exercises)
        self._token = token or sign_session(tool.database, session)

    @staticmethod
    def from_request(tool: Tool, *roles: Role) -> LaunchContext:
        """Verify the session token in the form field `token`, and require one of `roles`."""
        token = request.form.get("token", "")
        session = verify_session(tool.database, token)
        context = LaunchContext(tool, get_platform(tool.database, session.platform_id), session, token)
        context.require_role(*roles)
        return context

    def require_role(self, *roles: Role) -> None:
        if self.session.role not in roles:
            detail = f"This page requires the course role {' or '.join(roles)}; yours is {self.session.role}."
            raise FitlineError("forbidden", detail)

    @property
    def exercise_id(self) -> str:
        """Comes from the signed session, so a request cannot select another exercise."""
        if self.session.exercise_id is None:
            raise FitlineError("forbidden", "This page requires a launch from an exercise's resource link.")
        return self.session.exercise_id

    @cached_property
    def link_class(self) -> ClassService:
        """The learners of the launch's resource link."""
        exercise = self.exercises.get_exercise(self.exercise_id)
        return ClassService(self.tool.database, exercise.id, self.session.learner_prefix)

    def fetch_grades(self, user_id: str | None = None) -> Grades | None:
        """Read the link's gradebook column. None if it has none, or if it cannot be read now."""
        line_item = self.session.line_item
        if line_item and self.session.can_read_results:
            gradebook = self.tool.outbox.create_client(self.platform, line_item, GRADEBOOK_TIMEOUT_SECONDS)
            with suppress(FitlineError):
                return gradebook.fetch_grades(user_id)
        return None

    def render_page(self, template: str, status: int = 200, **variables: Any) -> Response:
        return rendering.render_page(template, status, token=self._token, **variables)
