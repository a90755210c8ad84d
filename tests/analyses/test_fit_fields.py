"""The `fields` option of `fit` and `fit/batch`."""

import pytest

from tests.support.clients import assert_problem, assert_success
from tests.support.datasets import create_dataset

POINTS = {"x": [1, 2, 3, 4], "y": [2, 1, 4, 3]}


@pytest.mark.parametrize("model", [{}, {"model": "power"}, {"formula": "y ~ x + log(x)"}])
def test_each_field_alone_equals_that_of_whole_fit_with_same_notes(client, model):
    body = {"columns": POINTS} | model
    fit = assert_success(client.post("/fit", json=body))
    for name, value in fit.items():
        assert client.post("/fit", json=body | {"fields": name}).json() == {
            name: value,
            "notes": fit["notes"],
        }


def test_fields_skips_work_for_other_keys(client, monkeypatch):
    for name in ("format_equation", "_round_spread"):
        monkeypatch.delattr(f"fitline.analyses.fit.{name}")
    assert assert_success(client.post("/fit?fields=slope", json=POINTS))["slope"] == 0.6


@pytest.mark.parametrize("backend", ["sqlite"])
def test_stored_fit_with_comma_separated_fields_has_those_keys(authenticated_client):
    url = f"{create_dataset(authenticated_client, POINTS)}/fit?fields=slope,n"
    assert list(assert_success(authenticated_client.get(url))) == ["n", "slope", "notes"]


def test_batch_fields_apply_to_items_without_their_own(client):
    body = {"fits": [POINTS, POINTS | {"fields": ["n"]}, {"x": [1], "y": [1]}], "fields": ["slope"]}
    first, second, third = assert_success(client.post("/fit/batch", json=body))["fits"]
    assert (list(first["fit"]), list(second["fit"])) == (["slope", "notes"], ["n", "notes"])
    assert third["error"]["code"] == "too_few_points"


@pytest.mark.parametrize(
    ("url", "message"), [("/fit?fields=slop", "slope"), ("/groups?fields=n", "to `fit`")]
)
def test_invalid_fields_is_rejected(client, url, message):
    assert message in assert_problem(client.post(url, json=POINTS), "invalid_input")
