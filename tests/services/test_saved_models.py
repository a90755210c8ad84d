"""The lifecycle of a saved model, on both databases."""

from contextlib import closing

import pytest

from fitline.app import create_app
from fitline.services.api_keys import create_key
from fitline.services.model_cache import evict_model
from fitline.settings import load_settings
from fitline.store.maintenance.backup import restore_backup, write_backup
from tests.support.clients import assert_problem, assert_success, create_app_client
from tests.support.databases import migrate_environment
from tests.support.formula_data import generate_columns
from tests.support.models import create_model

COLUMNS = generate_columns(50).to_dict("list")
LINE = {"x": [1, 2, 3], "y": [2, 4, 7]}
ANALYSIS_PATHS = "fit", "significance", "predictions?at=3", "crossing?at=50"


def read_analyses(client, resource):
    return [assert_success(client.get(f"{resource}/{path}")) for path in ANALYSIS_PATHS]


def test_model_outlives_its_dataset_a_backup_and_a_restore(authenticated_client, database, key, tmp_path):
    client = authenticated_client
    dataset_id = client.post("/datasets", json={"columns": COLUMNS, "x": "a", "formula": "y ~ a"}).json()[
        "id"
    ]
    dataset = f"/datasets/{dataset_id}"
    expected = read_analyses(client, dataset)
    response = client.post(f"/models?dataset={dataset_id}&name=trial")
    created, model = assert_success(response), response.headers["Location"]
    assert created == {
        "id": model.removeprefix("/models/"),
        "name": "trial",
        "formula": "y ~ a",
        "n": 50,
        "dataset": dataset_id,
        "dataset_revision": 1,
        "created_at": created["created_at"],
    }
    assert_success(client.post(f"{dataset}/rows", json={"rows": [{"a": 3, "y": 500}]}))
    assert read_analyses(client, model) == expected
    assert client.delete(dataset).status_code == 204

    write_backup(database, tmp_path / "backup")
    app = create_app(load_settings(migrate_environment({"FITLINE_DATA_DIR": str(tmp_path / "restored")})))
    with closing(app.extensions["fitline"].database) as restored:
        restore_backup(restored, tmp_path / "backup", replace=False)
        write_backup(restored, tmp_path / "second")
    restore_backup(database, tmp_path / "second", replace=True)
    evict_model(created["id"])
    assert (assert_success(client.get(model)), read_analyses(client, model)) == (created, expected)


def test_list_pages_by_age_and_filters_by_name(authenticated_client):
    client = authenticated_client
    models = [assert_success(client.post("/models", json=LINE | {"name": name})) for name in "aba"]
    first = assert_success(client.get("/models?limit=2"))
    second = assert_success(client.get("/models", params={"after": first["next"]}))
    assert (first["models"], second) == (models[:2], {"models": models[2:], "next": None})
    assert assert_success(client.get("/models?name=a"))["models"] == models[::2]


def test_retry_gets_the_first_response_until_the_model_is_deleted(authenticated_client):
    client, headers = authenticated_client, {"Idempotency-Key": "first"}
    body = {"dataset": client.post("/datasets", json=LINE).json()["id"]}
    created = assert_success(client.post("/models", json=body, headers=headers))
    assert assert_success(client.post("/models", json=body, headers=headers)) == created
    client.delete(f"/datasets/{body['dataset']}")
    assert assert_success(client.post("/models", json=body, headers=headers)) == created
    assert_problem(client.post("/models", json=LINE, headers=headers), "invalid_input")
    assert client.get("/models").json()["models"] == [created]
    client.delete(f"/models/{created['id']}")
    assert_problem(client.post("/models", json=body, headers=headers), "conflict")

    # A failed request does not use up its key.
    assert_problem(client.post("/models", json=body, headers={"Idempotency-Key": "second"}), "not_found")
    assert_success(client.post("/models", json=LINE, headers={"Idempotency-Key": "second"}))


def test_cached_model_is_not_found_from_another_workspace_or_after_deletion(
    app, database, authenticated_client, monkeypatch
):
    client, other_client = authenticated_client, create_app_client(app, create_key(database, "others"))
    model = create_model(client, **LINE)
    assert_success(client.get(f"{model}/fit"))
    assert_problem(other_client.get(f"{model}/fit"), "not_found")
    dataset_id = client.post("/datasets", json=LINE).json()["id"]
    assert_problem(other_client.post("/models", json={"dataset": dataset_id}), "not_found")
    # As if another worker deleted it.
    monkeypatch.setattr("fitline.services.models.evict_model", lambda _: None)
    assert client.delete(model).status_code == 204
    for response in (
        client.get(model),
        client.get(f"{model}/fit"),
        client.delete(model),
        client.get("/models/%00"),
    ):
        assert_problem(response, "not_found")


@pytest.mark.parametrize("backend", ["sqlite"])
def test_deletion_erases_the_model_and_the_lines_of_its_dataset_from_the_files(
    authenticated_client, database
):
    def read_files():
        return b"".join(path.read_bytes() for path in database.sqlite_path.parent.iterdir() if path.is_file())

    client = authenticated_client
    text = "Private title\n\ng,y\nsecret level,1\nother,2\nother,4\nsecret level,3\n"
    dataset_id = assert_success(client.post("/datasets", content=text))["id"]
    body = {"dataset": dataset_id, "formula": "y ~ g", "name": "secret name"}
    model_id = assert_success(client.post("/models", json=body, headers={"Idempotency-Key": "a"}))["id"]
    assert b"Private title" in read_files()
    client.delete(f"/datasets/{dataset_id}")
    assert (b"Private title" in read_files(), b"secret level" in read_files()) == (False, True)
    client.delete(f"/models/{model_id}")
    assert b"secret" not in read_files()


@pytest.mark.parametrize("backend", ["sqlite"])
def test_rejected_request_stores_no_model(authenticated_client):
    requests = [
        ({"json": {"summary": {"n": 5, "r": 0.5}}}, "needs_points"),
        ({"json": LINE | {"method": "theil_sen"}}, "invalid_input"),
        ({"json": {"points": [[1, 2]], "dataset": "a"}}, "invalid_input"),
        ({"content": "x,y\n1,2\n2,5\n", "params": {"dataset": "a"}}, "invalid_input"),
        ({"json": {"x": [1, 1], "y": [2, 3]}}, "constant_x"),
        ({"json": {"columns": {"a\0": [1, 2], "y": [2, 3]}}}, "invalid_input"),
    ]
    for arguments, code in requests:
        assert_problem(authenticated_client.post("/models", **arguments), code)
    assert authenticated_client.get("/models").json()["models"] == []
