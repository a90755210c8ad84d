import pytest

from tests.support.clients import assert_problem, assert_success
from tests.support.datasets import create_dataset

ROW = {"x": [6], "y": [20]}
READ_PATHS = ["", "/rows", "/rows?format=csv", "/rows/1", "/fit"]
MALFORMED_ETAGS = [
    '""',
    'W/""',
    "",
    '"',
    "W/",
    ",",
    '"", ""',
    '"-"',
    '"1"',
    '"1-"',
    '"*"',
    '"a" "b"',
]


@pytest.mark.parametrize("path", READ_PATHS)
def test_if_match_with_etag_of_another_dataset_returns_412(authenticated_client, path):
    dataset, other_dataset = create_dataset(authenticated_client), create_dataset(authenticated_client)
    headers = {"If-Match": authenticated_client.get(other_dataset + path).headers["ETag"]}
    assert_problem(authenticated_client.get(dataset + path, headers=headers), "precondition_failed")
    assert_problem(authenticated_client.delete(dataset, headers=headers), "precondition_failed")
    assert authenticated_client.delete(other_dataset, headers=headers).status_code == 204


def test_malformed_etag_matches_nothing(authenticated_client):
    dataset = create_dataset(authenticated_client)
    for etag in MALFORMED_ETAGS:
        for path in READ_PATHS:
            assert_problem(
                authenticated_client.get(dataset + path, headers={"If-Match": etag}), "precondition_failed"
            )
            assert (
                authenticated_client.get(dataset + path, headers={"If-None-Match": etag}).status_code == 200
            )
        assert_problem(
            authenticated_client.post(f"{dataset}/rows", json=ROW, headers={"If-Match": etag}),
            "precondition_failed",
        )
        assert_success(
            authenticated_client.post(f"{dataset}/rows", json=ROW, headers={"If-None-Match": etag})
        )
    assert assert_success(authenticated_client.get(dataset))["revision"] == 1 + len(MALFORMED_ETAGS)


def test_current_etag_in_list_with_empty_etag_matches(authenticated_client):
    dataset = create_dataset(authenticated_client)
    etags = f'"", {authenticated_client.get(dataset).headers["ETag"]}'
    assert authenticated_client.get(dataset, headers={"If-None-Match": etags}).status_code == 304
    assert_success(authenticated_client.post(f"{dataset}/rows", json=ROW, headers={"If-Match": etags}))


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("If-Match", 412),
        ("If-None-Match", 200),
        ("If-Modified-Since", 200),
        ("If-Unmodified-Since", 200),
        ("If-Range", 200),
    ],
)
@pytest.mark.parametrize("backend", ["sqlite"])
def test_static_file_with_malformed_conditional_header_is_not_a_server_error(app, name, status):
    for value in ['""', '"-"', "\xff", "Mon, 99 Jan 99999999999999999999 00:00:00 GMT"]:
        with app.test_client().get("/static/base.css", headers={name: value}) as response:
            assert response.status_code == status, value
