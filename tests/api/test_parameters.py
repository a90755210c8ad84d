"""Lists and structured options in a query string or a multipart field."""

import pytest

from tests.support.clients import assert_problem, assert_success

CSV = b"x,y\n1,2\n2,4\n3,6\n"
STEPS = '[{"op": "shift_y", "amount": 5}, {"op": "rescale_x", "factor": 2}]'


@pytest.mark.parametrize("query", ["at=1,1.5,2e0", "at=1, 1.5&at=2", "at=[1,1.5,2]"])
def test_list_of_numbers_in_query_gives_each_value(client, query):
    result = assert_success(client.post(f"/predictions?{query}", content=CSV))
    assert [prediction["predicted"] for prediction in result["predictions"]] == [2, 3, 4]


@pytest.mark.parametrize(("at", "expected"), [("March 3, 2026", [6]), ("2026-03-02,2026-03-03", [4, 6])])
def test_dates_in_query_are_split_only_in_iso_form(client, at, expected):
    content = b"x,y\n2026-03-01,2\n2026-03-02,4\n2026-03-03,6\n"
    result = assert_success(client.post("/predictions", params={"at": at}, content=content))
    assert [prediction["predicted"] for prediction in result["predictions"]] == expected


def test_number_with_thousands_separator_is_rejected(client):
    assert "1,000" in assert_problem(client.post("/predictions?at=1,000", content=CSV), "invalid_input")


@pytest.mark.parametrize(
    "arguments",
    [{"params": {"steps": STEPS}, "content": CSV}, {"data": {"steps": STEPS}, "files": {"file": CSV}}],
)
def test_json_text_beside_file_gives_structured_option(client, arguments):
    after = assert_success(client.post("/what-if", **arguments))["after"]
    assert (after["slope"], after["intercept"]) == (1, 5)


def test_malformed_json_text_is_rejected_by_name(client):
    response = client.post("/what-if", params={"steps": STEPS[:-1]}, content=CSV)
    assert "`steps` is not valid JSON" in assert_problem(response, "invalid_input")


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("/fit?at=3", "`at`: This option belongs to `predictions`, "),
        ("/fit?steps=[]", "belongs to `what-if`, not to this analysis. Valid options: alpha,"),
        ("/fit?sheet=1", "applies only to a file"),
        ("/fit?lsat=3", "Did you mean `last`?"),
        ("/fit?rate=3", "Unknown option. Valid options:"),
        ("/predictions?at=1&conf=0.9", "Did you mean `confidence`?"),
    ],
)
def test_unknown_option_names_its_analysis_or_a_similar_option(client, url, message):
    assert message in assert_problem(client.post(url, json={"x": [1, 2], "y": [2, 4]}), "invalid_input")
