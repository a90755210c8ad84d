"""Authoring in the exercise form, correcting a live exercise, and exporting it."""

import io
import re
import zipfile

import pytest

from fitline.lti.views.exercise_form import QUESTION_GROUPS
from fitline.teaching.exercises.templates import TEMPLATES
from tests.lti.drivers import Course, compute_correct_answers, dump_database
from tests.support.clients import assert_success

pytestmark = pytest.mark.usefixtures("stub_plots")

HOURS, MARKS = [1, 2, 3, 4, 5, 6, 7, 8], [52, 61, 58, 70, 66, 81, 77, 90]
GRADEBOOK = "Student,Number,Hours (h),Mark\n" + "".join(
    f"Private {letter},{987_650 + hours**2},{hours},{mark}\n"
    for letter, hours, mark in zip("ABCDEFGH", HOURS, MARKS, strict=True)
)


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def form(course):
    return course.launch_as_instructor(link=None).post("compose")


def add_exercise(course, form, **overrides):
    page = form.submit_form("compose", "add", **overrides)
    content_item = course.lms.accept_deep_linking_response({"JWT": page.get_field("JWT")})
    return Course(course.lms, course.client, content_item["custom"]["exercise"])


def list_quantities(form):
    return re.findall(r'\.quantity" value="([^"]*)"', form.html)


@pytest.mark.parametrize("template_id", TEMPLATES)
def test_ready_made_exercise_equals_its_api_body(course, authenticated_client, template_id):
    form = course.launch_as_instructor(link=None).post("compose", template=template_id)
    actual = assert_success(authenticated_client.get(f"/exercises/{add_exercise(course, form).exercise_id}"))
    templates = assert_success(authenticated_client.get("/exercise-templates"))["templates"]
    body = next(template["body"] for template in templates if template["id"] == template_id)
    expected = assert_success(authenticated_client.post("/exercises", json=body))
    for name in ("name", "story", "scenario", "questions", "decimals", "max_attempts", "reveal"):
        assert actual[name] == expected[name]


@pytest.mark.parametrize("group", QUESTION_GROUPS)
def test_preview_shows_every_offered_question_and_stores_nothing(form, authenticated_client, group):
    page = form.submit_form("compose", "preview", new_questions=list(QUESTION_GROUPS[group]))
    assert page.text.count("Expected:") == 4 + len(QUESTION_GROUPS[group])
    assert len(assert_success(authenticated_client.get("/exercises"))["exercises"]) == 1


def test_moved_question_keeps_its_prompt_weight_and_tolerance(course, form):
    fields = {
        "questions.2.prompt": "Find r.",
        "questions.2.weight": "3",
        "questions.0.relative_tolerance": "10",
    }
    for action in ("remove:3", "move_up:2", "move_up:0", "remove:9"):
        form, fields = form.submit_form("compose", action, **fields), {}
    assert list_quantities(form) == ["slope", "r", "intercept"]
    page = add_exercise(course, form, story="A <b>study</b>.").launch()
    assert "A <b>study</b>." in page.text
    assert re.search(r"Find r\..*\(60% of the score\)", page.text)
    slope = float(compute_correct_answers(*page.points)[0])
    for factor, expected_text in ((1.09, "Attempt 1: 20%"), (1.11, "Attempt 2: 0%")):
        page = page.submit_answers(f"{slope * factor:.4f}", "", "")
        assert expected_text in page.text


@pytest.mark.parametrize(
    "overrides",
    [
        {"scenario.r": "1.5"},
        {"name": " "},
        {"questions.0.quantity": "?"},
        {"questions.1.weight": "0"},
        {"questions.3.prompt": "Predict y."},
    ],
)
def test_invalid_form_marks_field_and_preserves_input(form, overrides):
    page = form.submit_form("compose", "add", decimals="4", **overrides)
    assert page.status == 422
    assert 'class="field-error"' in page.html
    assert page.get_field("decimals") == "4"


@pytest.mark.parametrize(
    ("file", "overrides", "expected"),
    [
        (None, {"questions.3.prompt": "Predict y."}, "Required with your own prompt"),
        (None, {"questions.0.relative_tolerance": "60"}, "above 0 and at most 50. "),
        ("a,b\n1,2\n2,4\n3,6\n4,8\n5,10\n", {"questions.0.quantity": "t"}, "Remove it, or change the data"),
        (None, {"questions.0.quantity": "causation", "questions.0.alpha": "0.1"}, "Applies only if x was"),
        (None, {"scenario.x.min": "999999999999.99", "scenario.x.max": "1e12"}, "The values of x would"),
        (None, {"decimals": "0"}, "Ask for more decimal places"),
        (GRADEBOOK, {"n": ""}, "Enter the number of rows for each learner"),
        (GRADEBOOK, {"n": "9"}, "Give each learner fewer rows"),
        (GRADEBOOK, {"n": "8"}, "The number of rows for each learner (8) equals"),
        (GRADEBOOK + "I,5,9,-999\n", {"y": "2"}, "enter -999 under “Values that mean missing”"),
    ],
)
def test_preview_message_uses_terms_of_form(form, file, overrides, expected):
    if file:
        form = form.submit_form("compose", "upload", file=file)
        overrides = {"share_rows": "true", "n": "5"} | overrides
    assert expected in form.submit_form("compose", "preview", **overrides).text


def test_upload_stores_only_the_two_selected_columns(course, form, database, authenticated_client):
    form = form.submit_form("compose", "upload", file=GRADEBOOK)
    assert "Private" not in form.html
    selection = {"x": "1", "y": "2", "y_name": "Final mark", "n": "5"}
    assert "Confirm that learners may see" in form.submit_form("compose", "add", **selection).text
    uploaded = add_exercise(course, form, share_rows="true", **selection)
    page = uploaded.launch()
    assert len(set(zip(*page.points, strict=True)) & set(zip(HOURS, MARKS, strict=True))) == 5
    assert "Row Hours (h) x Final mark y" in page.text
    assert not re.search("Private|98765", dump_database(database))
    assert authenticated_client.delete(f"/exercises/{uploaded.exercise_id}").status_code == 204


@pytest.mark.parametrize(
    ("file", "overrides", "message"),
    [
        (None, {}, "Choose a file first"),
        ("Name,Mark\nA,1\nB,2\nC,4\n", {}, "from 2 to 50 columns of numbers; it has 1"),
        ("Notes,Mark\n,1\n,2\n,4\n", {}, "from 2 to 50 columns of numbers; it has 1"),
        ("\n", {}, "The file is empty"),
        ("a;b\n1,500;1\n2,250;2\n", {"sheet": "1"}, "“Sheet” applies only to"),
        ("a,b,c,d\n1,2\n2,4\n3,5\n", {}, "Upload a spreadsheet with one table"),
        (None, {"upload": '{"filename": ""}'}, "The data was damaged"),
    ],
)
def test_unusable_upload_is_explained(form, file, overrides, message):
    page = form.submit_form("compose", "upload", file=file, **overrides)
    assert page.status == 422
    assert message in page.text


def test_learner_is_told_that_only_first_choice_counts(course, form):
    assert "only your first choice" not in add_exercise(course, form).launch().text
    page = add_exercise(course, form, new_questions="causation").launch()
    assert "only your first choice earns credit" in page.text


def test_unanswered_choice_does_not_shift_later_answers(course, form):
    quantities = {"questions.0.quantity": "causation", "questions.1.quantity": "slope"}
    page = add_exercise(course, form, **quantities).launch()
    assert "Attempt 1: 25%" in page.submit_answers(compute_correct_answers(*page.points)[0], "", "").text


@pytest.mark.parametrize("backend", ["postgresql"])
def test_corrected_wording_applies_to_own_course_and_keeps_data_and_scores(course, authenticated_client):
    points = course.launch().submit_for_score(0.5).points
    course.launch_as_instructor(course="course-2")
    form = course.launch_as_instructor().post("wording")
    assert form.submit_form("wording", "save", x_name=" ").status == 422
    saved = form.submit_form("wording", "save", x_name="Revision", **{"prompts.1": "Find b0."})
    assert "Learner 1 50%" in saved.text
    page = course.launch()
    assert (page.points, "Revision" in page.text, "Find b0." in page.text) == (points, True, True)
    assert "Revision" not in course.launch_as_instructor(course="course-2").text
    assert "Revision" not in authenticated_client.get(f"/exercises/{course.exercise_id}").text
    # A copy of the course has the correction only if its author opens it first.
    assert "Revision" in course.launch_as_instructor(course="course-3").text
    assert "Revision" not in course.launch_as_instructor("instructor-2", course="course-4").text


def test_quiz_download_has_course_wording(course):
    page = course.launch_as_instructor().post("wording").submit_form("wording", "save", x_name="Revision")
    moodle, qti = (
        page.post("results", action="export", format=name, variants=2) for name in ("moodle_xml", "qti")
    )
    assert moodle.html.count('<question type="cloze">') == 2
    assert "Revision" in moodle.html
    assert "imsmanifest.xml" in zipfile.ZipFile(io.BytesIO(qti.response.content)).namelist()
    assert "was not exported" in page.post("results", action="export", format="qti", variants=0).text
