"""The instructor's view of a class and of one learner, and resets."""

import csv

import pytest

from tests.lti.drivers import Course, create_exercise, invoke_cli, sqlite_only
from tests.lti.fake_platform import INSTRUCTOR, LEARNER, RESULT_SCOPE, SCORE_SCOPE

pytestmark = pytest.mark.usefixtures("stub_plots")

TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"


@pytest.fixture
def course(course, authenticated_client):
    """A Moodle course whose exercise allows one attempt."""
    course.lms.vendor = "moodle"
    return Course(course.lms, course.client, create_exercise(authenticated_client, max_attempts=1))


def download_results(page):
    rows = csv.DictReader(page.post("results", action="download").html.splitlines())
    return {row["learner"]: float(row["score"]) for row in rows}


@pytest.mark.parametrize("backend", ["postgresql"])
def test_course_reset_gives_returning_learner_new_data_and_attempts(course, deliver_scores):
    finished = course.launch().submit_for_score(1)
    deliver_scores()
    assert "You have finished" in course.launch().text
    course.lms.reset_course()
    assert "Learner 1 100% 1 The gradebook has no grade" in course.launch_as_instructor().text
    page = course.launch()
    assert page.points != finished.points
    assert course.launch().points == page.points
    page.submit_for_score(0.5)
    deliver_scores()
    assert course.lms.get_grade("learner-1") == 0.5
    results = course.launch_as_instructor()
    assert download_results(results) == {"Learner 1": 0.5}
    assert "Before a reset (1)" in results.text


@sqlite_only
def test_grades_cleared_by_mistake_can_be_restored(course, deliver_scores):
    for user in ("learner-1", "learner-2"):
        course.launch(user).submit_for_score(1)
    deliver_scores()
    course.lms.reset_course()
    course.lms.vendor = "canvas"
    course.lms.enter_grade("learner-2", 0.3)
    course.launch_as_instructor().post("results", action="restore")
    deliver_scores()
    assert [course.lms.get_grade(user) for user in ("learner-1", "learner-2")] == [1, 0.3]


@sqlite_only
def test_launch_without_proof_of_reset_keeps_attempts(course, deliver_scores):
    course.launch().submit_for_score(0.5)
    assert "You have finished" in course.launch().text  # not delivered yet
    deliver_scores()
    course.lms.enter_grade("learner-1", None)
    for response in (None, ("Under maintenance", 503), ("Forbidden", 403)):
        course.lms.before_results = lambda response=response: response
        assert "You have finished" in course.launch().text


@sqlite_only
def test_missing_score_that_was_never_read_back_is_sent_again(course, deliver_scores):
    course.lms.scopes = {SCORE_SCOPE}
    course.launch().submit_for_score(0.5)
    deliver_scores()
    course.lms.reset_course()
    course.lms.scopes.add(RESULT_SCOPE)
    assert "You have finished" in course.launch().text
    deliver_scores()
    assert course.lms.get_grade("learner-1") == 0.5


@sqlite_only
@pytest.mark.parametrize("vendor", ["canvas", "moodle"])
def test_results_show_grade_that_differs_in_gradebook(course, deliver_scores, vendor):
    course.lms.vendor = vendor
    course.lms.enter_grade("learner-1", 0.4)
    for number in (1, 2, 3):
        course.launch(f"learner-{number}").submit_for_score(1)
    deliver_scores()
    course.lms.enter_grade("learner-2", 0.85)
    first_label = "The gradebook has 40%" if vendor == "moodle" else "In the gradebook"
    assert (
        f"Learner 1 100% 1 {first_label} Learner 2 100% 1 The gradebook has 85% "
        "Learner 3 100% 1 In the gradebook" in course.launch_as_instructor().text
    )
    course.lms.before_results = lambda: ("Under maintenance", 503)
    assert "Learner 2 100% 1 Sent" in course.launch_as_instructor().text


@sqlite_only
def test_results_count_only_students(course, deliver_scores):
    for user in ("teacher-1", "assistant-1"):
        course.launch_as_instructor(user)
    course.launch_as_instructor("learner-1", course="course-2")
    assert (
        "not in the class's results" in course.launch("teacher-1", is_enrolled=False).submit_for_score(0).text
    )
    course.launch("test-student", [LEARNER, TEST_USER]).submit_for_score(0)
    course.launch("learner-1").submit_for_score(1)
    assert download_results(course.launch_as_instructor()) == {"Learner 1": 1}
    # This teacher never launched as one, and this assistant is also enrolled as a student.
    course.launch("teacher-2", is_enrolled=False).submit_for_score(0)
    course.launch("assistant-1").submit_for_score(0.5)
    deliver_scores()
    page = course.launch_as_instructor()
    assert download_results(page) == {"Assistant 1": 0.5, "Learner 1": 1}
    assert "2 learners answered, with a mean score of 75%" in page.text
    assert "Not students (3)" in page.text
    assert "Not in the gradebook" not in page.text


@sqlite_only
def test_namesakes_are_listed_with_user_ids(course):
    for user, name, score in (("7", "Learner A", 1), ("8", "learner a", 0), ("9", "Learner B", 0.5)):
        course.launch(user, overrides={"name": name}).submit_for_score(score)
    page = course.launch_as_instructor()
    assert download_results(page) == {
        "Learner A (LMS user 7)": 1,
        "learner a (LMS user 8)": 0,
        "Learner B": 0.5,
    }
    assert "Attempt 1: 0%" in page.open_learner("learner a (LMS user 8)").text


@sqlite_only
def test_granted_attempt_applies_once_and_to_one_learner(course, deliver_scores):
    points = course.launch().submit_for_score(0).points
    course.launch("learner-2").submit_for_score(0)
    review = course.launch_as_instructor().open_learner("Learner 1")
    assert review.points == points
    assert "Answered: 12345" in review.text
    assert "has been shown the answers" in review.text
    for _ in range(2):
        assert "1 attempt left" in review.post_action("learner", "grant").text
    assert course.launch("learner-2").submit_for_score(1).status == 409
    assert course.launch().submit_for_score(0.5).submit_for_score(1).status == 409
    deliver_scores()
    assert course.lms.get_grade("learner-1") == 0.5


@sqlite_only
@pytest.mark.parametrize("scopes", [{SCORE_SCOPE}, {SCORE_SCOPE, RESULT_SCOPE}])
def test_learner_reset_gives_new_data_and_keeps_best_grade(
    course, deliver_scores, scopes, environment, platform_id
):
    course.lms.scopes = scopes
    open_page = course.launch()
    open_page.submit_for_score(0.5)
    course.launch("learner-2").submit_for_score(1)
    deliver_scores()
    review = course.launch_as_instructor().open_learner("Learner 1")
    review.post_action("learner", "reset")
    page = open_page.submit_for_score(1)
    assert (page.status, page.get_field("attempt")) == (409, "1")
    assert page.points != open_page.points
    page.submit_for_score(0)
    review.post_action("learner", "reset")  # submitted again, it refers to the archived attempts
    deliver_scores()
    assert course.lms.get_grade("learner-1") == 0.5
    assert download_results(course.launch_as_instructor()) == {"Learner 1": 0, "Learner 2": 1}
    invoke_cli(environment, "lti", "forget", platform_id, "learner-1")
    assert "Learner 1" not in course.launch_as_instructor().text


@sqlite_only
def test_link_reset_starts_new_term_for_that_link_only(course, deliver_scores):
    course.lms.scopes = {SCORE_SCOPE}
    course.launch().submit_for_score(1)
    course.launch(course="course-2").submit_for_score(1)
    deliver_scores()
    course.launch("learner-2").submit_for_score(1)
    course.lms.reset_course()
    page = course.launch_as_instructor()
    assert "No learner has answered yet" in page.post_action("results", "reset").text
    course.launch().submit_for_score(0.5)
    deliver_scores()
    assert [course.lms.get_grade(user) for user in ("learner-1", "learner-2")] == [0.5, None]
    assert download_results(page.post_action("results", "reset")) == {"Learner 1": 0.5}
    assert "You have finished" in course.launch(course="course-2").text


@sqlite_only
def test_learner_of_other_course_or_link_is_not_found(course):
    learner = course.launch().submit_for_score(0).get_field("learner")
    for page in (course.launch_as_instructor(course="course-2"), course.launch_as_instructor(link="link-2")):
        for action in ("", "grant", "resend", "reset"):
            assert page.post("learner", learner=learner, action=action, extra_attempts=1).status == 404
    assert "You have finished" in course.launch().text


@sqlite_only
def test_learner_downloads_only_own_data(course):
    page, other_learner = course.launch(), course.launch("learner-2").get_field("learner")
    header, *rows = csv.reader(page.post("data", learner=other_learner).html.splitlines())
    assert header == ["Hours", "Score"]
    assert [tuple(map(float, row)) for row in rows] == list(zip(*page.points, strict=True))


@sqlite_only
def test_link_without_content_says_so_only_to_instructor(course):
    assert "has no content yet" in course.launch("user-1", [INSTRUCTOR], custom={}).text
    assert course.launch("user-1", [INSTRUCTOR], custom={"page": "explorer"}).status == 303
    assert course.launch(custom={}).status == 303
