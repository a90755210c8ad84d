"""`where` on reading and deleting rows. `test_row_writes` covers the stored statistics."""

import pytest

from fitline.store.datasets import chunks
from tests.support.clients import assert_problem, assert_success
from tests.support.datasets import create_dataset, fetch_rows

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])

CSV = """day,used,code
2026-03-01,1,1
2026-03-02,2,1
2026-03-05,3,1
,4,1
2026-03-06,5,1
2026-02-01,6,1
2026-03-07,7,none yet
"""


@pytest.fixture
def dataset(authenticated_client, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_ROWS", 2)
    return create_dataset(authenticated_client, CSV, x="day", y="used")


def test_list_rows_with_where_pages_through_matching_rows(authenticated_client, dataset):
    query = {"where": "day < '2026-03-03' or day is null", "limit": 2}
    first = assert_success(authenticated_client.get(f"{dataset}/rows", params=query))
    last = assert_success(
        authenticated_client.get(f"{dataset}/rows", params=query | {"after": first["next"]})
    )
    assert [row["row"] for row in first["rows"] + last["rows"]] == [1, 2, 4, 6]
    assert last["next"] is None


@pytest.mark.parametrize(
    ("where", "lines"), [("used in (2, 4)", ["2026-03-02,2,1", '"",4,1']), ("used > 7", [])]
)
def test_export_with_where_has_header_and_matching_rows(authenticated_client, dataset, where, lines):
    response = authenticated_client.get(f"{dataset}/rows", params={"where": where, "format": "csv"})
    assert response.text.splitlines() == ["day,used,code", *lines]


def test_export_with_invalid_cell_in_last_chunk_fails_before_streaming(authenticated_client, dataset):
    response = authenticated_client.get(f"{dataset}/rows?format=csv&where=code=1")
    assert "Row 7" in assert_problem(response, "invalid_input")


@pytest.mark.parametrize(("options", "expected"), [({}, [3, 4, 5, 7]), ({"before": 6}, [3, 4, 5, 6, 7])])
def test_trim_rows_by_date_keeps_later_and_undated_rows(authenticated_client, dataset, options, expected):
    response = authenticated_client.delete(
        f"{dataset}/rows", params={"where": "day < '2026-03-05'"} | options
    )
    assert assert_success(response)["row_count"] == len(expected)
    assert list(fetch_rows(authenticated_client, dataset)) == expected


@pytest.mark.parametrize("query", ["", "where=", "where=code=1 and used != 2"])
def test_trim_rows_with_invalid_selection_deletes_nothing(authenticated_client, dataset, query):
    assert_problem(authenticated_client.delete(f"{dataset}/rows?{query}"), "invalid_input")
    assert list(fetch_rows(authenticated_client, dataset)) == [1, 2, 3, 4, 5, 6, 7]
