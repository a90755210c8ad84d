"""Backup and restore, and compatibility with the databases of earlier releases."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic import command
from sqlalchemy import create_engine, select

from fitline.app import create_app
from fitline.services.api_keys import create_key
from fitline.services.tool_keys import read_tool_keys
from fitline.settings import load_settings
from fitline.store.database import Database
from fitline.store.maintenance.migration import build_alembic_config
from fitline.store.metadata import metadata
from tests.lti.drivers import LTI_SECRET, invoke_cli
from tests.store.maintenance.make_release_database import LTI, RELEASES
from tests.support.clients import assert_problem, assert_success, create_app_client
from tests.support.databases import migrate_environment
from tests.support.processes import SMALL_FIT_BODY
from tests.support.servers import run_server
from tests.support.writers import run_writers

# These may be reworded between releases. New fields may be added too.
TEXT_FIELDS = {"notes", "feedback", "text", "equation", "story", "description", "label"}


@pytest.fixture(params=sorted(RELEASES.iterdir()), ids=lambda directory: directory.name)
def release(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "release")


@pytest.fixture
def environment(environment):
    return environment | LTI_SECRET


def assert_command_succeeds(environment, *arguments):
    result = invoke_cli(environment, *map(str, arguments))
    assert result.exit_code == 0, result.output
    return result.output


def assert_command_fails(environment, *arguments):
    result = invoke_cli(environment, *map(str, arguments))
    assert result.exit_code == 1
    return result.output


def assert_matches_record(actual, expected, path):
    if isinstance(expected, dict):
        for name in expected.keys() - TEXT_FIELDS:
            assert_matches_record(actual[name], expected[name], f"{path} {name}")
    elif isinstance(expected, list):
        for actual_item, expected_item in zip(actual, expected, strict=True):
            assert_matches_record(actual_item, expected_item, path)
    else:
        assert actual == (
            pytest.approx(expected, rel=1e-12, abs=0) if isinstance(expected, float) else expected
        ), path


def assert_release_works(environment, release):
    record = json.loads((release / "record.json").read_text("utf-8"))
    app = create_app(load_settings(environment | LTI))
    owner, reader, revoked = (create_app_client(app, key) for key in record["keys"].values())
    with closing(app.extensions["fitline"].database) as database:
        for path, expected in record["answers"].items():
            assert_matches_record(assert_success(reader.get(path)), expected, path)
        assert_problem(reader.post("/datasets", json=SMALL_FIT_BODY), "forbidden")
        assert_problem(revoked.post("/datasets", json=SMALL_FIT_BODY), "unauthorized")
        assert record["lms"] in assert_command_succeeds(environment, "lti", "list")
        assert create_app_client(app, create_key(database, "new")).get("/datasets").json()["datasets"] == []

        diary = "/datasets/" + assert_success(owner.get("/datasets?name=diary"))["datasets"][0]["id"]
        assert_success(owner.post(f"{diary}/rows", json={"x": ["2026-04-01"], "y": [67]}))
        statistics_fit, row_fit = (
            assert_success(owner.get(f"{diary}/fit{query}")) for query in ("", "?last=99")
        )
        assert (statistics_fit["n"], statistics_fit["slope"]) == (6, row_fit["slope"])
        attempts = next(path for path in record["answers"] if path.endswith("/attempts"))
        assert_success(owner.post(attempts, json={"answers": ["1", "2", "3"]}))


def read_tables(environment):
    with closing(Database(load_settings(environment))) as database, database.begin_read() as connection:
        tables = {
            name: sorted(map(repr, connection.execute(select(table))))
            for name, table in metadata.tables.items()
        }
        # Encryption is randomized, so compare the plaintext.
        return tables | {"lti_tool_keys": read_tool_keys(database)}


def test_released_database_returns_recorded_responses_and_accepts_writes(release):
    assert_release_works(migrate_environment({"FITLINE_DATA_DIR": str(release)} | LTI_SECRET), release)


def test_backup_and_restore_preserve_every_table(release, empty_environment, tmp_path):
    original, last = ({"FITLINE_DATA_DIR": str(path)} | LTI_SECRET for path in (release, tmp_path / "last"))
    empty_environment |= LTI_SECRET
    first, second = tmp_path / "first", tmp_path / "second ?#%20"
    assert_command_succeeds(original, "backup", first)
    assert_command_succeeds(empty_environment, "restore", first)
    assert_command_succeeds(empty_environment, "backup", second)
    assert_command_succeeds(last, "restore", second)
    assert read_tables(migrate_environment(original)) == read_tables(empty_environment) == read_tables(last)
    assert second.stat().st_mode & 0o777 == 0o600
    assert_release_works(empty_environment, release)


def test_backup_during_writes_is_one_snapshot_with_every_acknowledged_row(environment, key, tmp_path):
    restored = {"FITLINE_DATA_DIR": str(tmp_path / "restored")}
    with run_server(environment) as server, run_writers(server.url, key) as writers:
        acknowledged = set(writers.acknowledged_xs)
        assert_command_succeeds(environment, "backup", backup := tmp_path / "backup")
    assert_command_succeeds(restored, "restore", backup)
    client = create_app_client(create_app(load_settings(restored)), key)
    xs = [
        row["values"]["x"]
        for row in assert_success(client.get(f"{writers.dataset}/rows?limit=100000"))["rows"]
    ]
    assert acknowledged <= set(xs)
    assert (
        len(xs)
        == assert_success(client.get(f"{writers.dataset}/fit"))["n"]
        == 2 * assert_success(client.get(writers.dataset))["revision"]
    )


def test_restore_into_nonempty_database_requires_replace(release, environment, authenticated_client):
    assert "--replace" in assert_command_fails(environment, "restore", release / "fitline.db")
    assert authenticated_client.get("/datasets").status_code == 200
    assert_command_succeeds(environment, "restore", "--replace", release / "fitline.db")
    assert authenticated_client.get("/datasets").status_code == 401


@pytest.mark.parametrize("defect", ["truncated", "empty", "text", "newer"])
def test_restore_of_invalid_backup_fails_and_changes_nothing(
    release, environment, authenticated_client, defect
):
    file = release / "fitline.db"
    if defect == "newer":
        with closing(sqlite3.connect(file)) as connection, connection:
            connection.execute("UPDATE alembic_version SET version_num = '9999'")
    else:
        file.write_bytes(
            {"truncated": file.read_bytes()[:-20_000], "empty": b"", "text": b"x,y\n" * 99}[defect]
        )
    assert f"The backup {file}" in assert_command_fails(environment, "restore", "--replace", file)
    assert authenticated_client.get("/datasets").status_code == 200


def test_backup_keeps_old_schema_and_restore_migrates_it(tmp_path):
    old, new = ({"FITLINE_DATA_DIR": str(directory)} for directory in (tmp_path, tmp_path / "new"))
    with create_engine(f"sqlite:///{tmp_path}/fitline.db").begin() as connection:
        command.upgrade(build_alembic_config(connection), "0001")
        connection.exec_driver_sql("INSERT INTO workspaces VALUES (1, 'old')")
    assert_command_succeeds(old, "backup", tmp_path / "backup")
    assert_command_succeeds(new, "restore", tmp_path / "backup")
    assert read_tables(new)["workspaces"] == ["(1, 'old')"]
    for name in ("fitline.db", "backup"):
        with closing(sqlite3.connect(tmp_path / name)) as connection:
            assert connection.execute("SELECT * FROM alembic_version").fetchall() == [("0001",)]


def test_backup_to_existing_file_or_of_missing_database_fails(release, tmp_path):
    assert "already exists" in assert_command_fails(
        {"FITLINE_DATA_DIR": str(release)}, "backup", release / "record.json"
    )
    assert "no database" in assert_command_fails(
        {"FITLINE_DATA_DIR": str(tmp_path / "typo")}, "backup", tmp_path / "backup"
    )
    assert [path.name for path in tmp_path.iterdir()] == ["release"]
