"""A dataset's default formula, beside its default x and y and the analyses that take no formula."""

import pytest

from tests.support.clients import assert_problem, assert_success
from tests.support.datasets import create_dataset

# The response comes first, where the default x would be without a formula. In the rows, used = 2 + 3 day.
COLUMNS = {"used": [5, 8, 11, 14], "day": [1, 2, 3, 4], "disk": list("abab")}


def get_crossing(client, dataset, **query):
    return client.get(f"{dataset}/crossing", params={"at": 32} | query)


@pytest.mark.parametrize("formula", ["used ~ day", "used ~ day * disk"])
def test_upload_takes_default_x_and_y_from_formula(authenticated_client, formula):
    dataset = create_dataset(authenticated_client, {"columns": COLUMNS, "formula": formula})
    assert assert_success(get_crossing(authenticated_client, dataset))["crossings"][0]["x"] == 10


def test_first_append_to_empty_dataset_takes_default_x_and_y_from_formula(authenticated_client):
    body = {"columns": {name: [] for name in COLUMNS}, "formula": "used ~ day + disk"}
    dataset = create_dataset(authenticated_client, body)
    written = assert_success(authenticated_client.post(f"{dataset}/rows", json={"columns": COLUMNS}))
    assert (written["x"], written["y"]) == ("day", "used")


@pytest.mark.parametrize("formula", ["log(used) ~ day", "used ~ 0 + day", "used ~ sqrt(day)", "day ~ used"])
def test_crossing_on_line_that_contradicts_default_formula_requires_x_and_y(authenticated_client, formula):
    body = {"columns": COLUMNS, "x": "day", "y": "used", "formula": formula}
    dataset = create_dataset(authenticated_client, body)
    detail = assert_problem(get_crossing(authenticated_client, dataset), "ambiguous_columns")
    assert f"`{formula}`" in detail
    result = assert_success(get_crossing(authenticated_client, dataset, x="day", y="used"))
    assert result["crossings"][0]["x"] == 10


@pytest.mark.parametrize("column", ["used", "load"])
def test_append_rejects_text_where_default_formula_needs_number(authenticated_client, column):
    body = {"columns": COLUMNS | {"load": [1, 4, 2, 2]}, "formula": "used ~ day + load"}
    dataset = create_dataset(authenticated_client, body)
    row = {"used": [17], "day": [5], "load": [3]} | {column: ["error"]}
    response = authenticated_client.post(f"{dataset}/rows", json={"columns": row})
    assert f"column `{column}`" in assert_problem(response, "invalid_input")
    assert assert_success(authenticated_client.get(f"{dataset}/fit"))["n"] == 4
