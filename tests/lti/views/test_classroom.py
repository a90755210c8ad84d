"""The learner's and the instructor's pages, and their access control."""

import base64
import csv
import re

import pytest

from fitline.services.api_keys import create_key
from tests.lti.drivers import (
    EXERCISE,
    Course,
    compute_correct_answers,
    create_exercise,
    dump_database,
    invoke_cli,
    sqlite_only,
)
from tests.lti.fake_platform import LEARNER, MEMBERSHIP
from tests.support.clients import assert_success, create_app_client

INSTITUTION = "http://purl.imsglobal.org/vocab/lis/v2/institution/person"


def create_course(course, authenticated_client, **overrides):
    return Course(course.lms, course.client, create_exercise(authenticated_client, **overrides))


@sqlite_only
def test_variant_is_stable_and_differs_by_learner_and_course(course):
    points = course.launch().points
    assert len(points[0]) == 6
    assert course.launch().points == points
    assert course.launch("learner-2").points != points
    assert course.launch(course="course-2").points != points


@sqlite_only
def test_answers_are_hidden_until_last_attempt(course, authenticated_client):
    page = create_course(course, authenticated_client, max_attempts=2, decimals=3).launch()
    plot = base64.b64decode(re.search(r'base64,([^"]*)', page.html)[1]).decode()
    assert not re.search("R²|Least-squares|Mean point", plot)
    for is_revealed in (False, True):
        page = page.submit_for_score(0)
        assert ("Worked solution" in page.text) is is_revealed
        assert ("Expected" in page.text) is is_revealed
    slope = float(compute_correct_answers(*page.points)[0])
    assert float(re.search(r"Expected: (\S+)", page.text)[1]) == pytest.approx(slope, abs=0.001)
    assert page.post("answer", attempt=3, answer=compute_correct_answers(*page.points)).status == 409


def test_duplicate_submission_uses_one_attempt(course, authenticated_client):
    page = create_course(course, authenticated_client, max_attempts=3).launch()
    page.submit_for_score(0)
    duplicate = page.submit_for_score(0)
    assert "no new attempt was used" in duplicate.text
    assert duplicate.get_field("attempt") == "2"


@sqlite_only
def test_unparsable_answer_is_redisplayed_and_uses_no_attempt(course, authenticated_client):
    page = (
        create_course(course, authenticated_client, max_attempts=1)
        .launch()
        .submit_answers("<about two>", "3")
    )
    assert (page.status, page.get_field("attempt")) == (422, "1")
    assert 'value="&lt;about two&gt;"' in page.html
    assert 'aria-invalid="true"' in page.html


def test_results_page_shows_scores_and_common_mistakes(course, outbox):
    course.launch("learner-3").submit_for_score(1)
    for user in ("learner-1", "learner-2"):
        page = course.launch(user)
        slope, intercept = compute_correct_answers(*page.points)
        page.submit_answers(f"-{slope}", intercept)
    outbox.drain()
    page = course.launch_as_instructor()
    assert re.findall(r"(Learner \d) (\d+)%", page.text) == [
        ("Learner 1", "50"),
        ("Learner 2", "50"),
        ("Learner 3", "100"),
    ]
    assert re.search(r"Most common mistakes .*sign.* 2 ", page.text)
    rows = csv.DictReader(page.post("results", action="download").html.splitlines())
    assert [(row["learner"], float(row["score"])) for row in rows] == [
        ("Learner 1", 0.5),
        ("Learner 2", 0.5),
        ("Learner 3", 1),
    ]


def test_results_page_excludes_other_courses_and_links(course):
    course.launch("learner-1").submit_for_score(1)
    course.launch("learner-2", course="course-2").submit_for_score(1)
    course.launch("learner-3", link="link-2").submit_for_score(1)
    page = course.launch_as_instructor(course="course-2")
    for text in (page.text, page.post("results", action="download").html):
        assert re.findall(r"Learner \d", text) == ["Learner 2"]


@sqlite_only
def test_results_page_requires_instructor_context_role(course):
    course.launch("learner-2").submit_for_score(1)
    for roles, is_authorized in [
        ([f"{MEMBERSHIP}/Instructor#TeachingAssistant"], True),
        ([LEARNER], False),
        ([LEARNER, f"{INSTITUTION}#Instructor", f"{INSTITUTION}#Administrator"], False),
        ([f"{INSTITUTION}#Administrator"], False),
        ([f"{MEMBERSHIP}#Mentor"], False),
        ([f"{MEMBERSHIP}#ContentDeveloper"], False),
        ([], False),
    ]:
        page = course.launch("user-1", roles)
        assert page.status == 200
        assert ("Learner 2" in page.text, "Expected" in page.text) == (is_authorized, is_authorized)


@sqlite_only
def test_session_token_is_rejected_by_endpoints_of_other_roles(course):
    learner, instructor = course.launch(), course.launch_as_instructor()
    for endpoint in ("results", "learner", "wording", "choose", "preview", "compose", "place"):
        assert learner.post(endpoint, exercise=course.exercise_id).status == 403
    assert instructor.post("answer", attempt=1, answer=["1", "2"]).status == 403
    assert course.launch_as_instructor(link=None).post("results").status == 403
    assert course.launch(link=None).status == 403
    bearer = {"Authorization": f"Bearer {instructor.get_field('token')}"}
    assert course.client.get(f"/exercises/{course.exercise_id}/results", headers=bearer).status_code == 401


def test_launch_of_other_workspace_exercise_returns_404(app, course, database):
    other_course = create_course(course, create_app_client(app, create_key(database, "other")))
    for page in (
        other_course.launch(),
        other_course.launch_as_instructor(),
        course.launch(custom={"exercise": "\0"}),
    ):
        assert page.status == 404


@sqlite_only
def test_user_input_is_escaped_in_html_and_csv(course, authenticated_client):
    markup = '<img src=x>"'
    scenario = EXERCISE["scenario"] | {"x": {"name": markup, "unit": markup, "min": 1, "max": 10}}
    course = create_course(course, authenticated_client, name=markup, scenario=scenario)
    learner = course.launch(overrides={"name": f"={markup}"}).submit_answers(markup, "1").submit_for_score(1)
    instructor = course.launch_as_instructor()
    for page in (learner, instructor, course.launch_as_instructor(link=None)):
        assert markup in page.text
        assert "<img src=x" not in page.html
        assert "script-src 'self';" in page.response.headers["Content-Security-Policy"]
    (row,) = csv.DictReader(instructor.post("results", action="download").html.splitlines())
    assert not row["learner"].startswith("=")


def test_learner_is_stored_only_after_attempt_and_deleted_by_forget(
    course, database, environment, platform_id
):
    course.launch_as_instructor()
    course.launch("learner-1")
    for user in ("learner-2", "learner-3"):
        course.launch(user).submit_for_score(1)
    dump = dump_database(database)
    assert "Learner 2" in dump
    assert not re.search("(?i)learner.1|instructor|@example", dump)
    assert invoke_cli(environment, "lti", "forget", platform_id, "learner-2").exit_code == 0
    assert not re.search("(?i)learner.2", dump_database(database))
    assert re.findall(r"Learner \d", course.launch_as_instructor().text) == ["Learner 3"]
    assert course.launch("learner-2").get_field("attempt") == "1"


def test_delete_exercise_deletes_learner_names(course, authenticated_client, database):
    course.launch().submit_for_score(1)
    course.launch_as_instructor()
    assert authenticated_client.delete(f"/exercises/{course.exercise_id}").status_code == 204
    assert not re.search(f"(?i)learner.1|{course.exercise_id}", dump_database(database))
    assert course.launch().status == 404


@sqlite_only
def test_dataset_exercise_shows_only_sampled_x_and_y(course, authenticated_client):
    x, y = list(range(1, 13)), [3, 1, 4, 1.5, 9, 2, 6, 5, 13, 15, 8, 19]
    columns = {"hours": x, "score": y, "student": [f"Private {row}" for row in x]}
    dataset = assert_success(
        authenticated_client.post("/datasets", json={"columns": columns, "x": "hours", "y": "score"})
    )["id"]
    page = create_course(
        course, authenticated_client, scenario=None, dataset=dataset, n=5, share_rows=True
    ).launch()
    assert len(set(zip(*page.points, strict=True)) & set(zip(x, y, strict=True))) == 5
    assert "Private" not in page.html
    assert "Attempt 1: 100%" in page.submit_for_score(1).text
