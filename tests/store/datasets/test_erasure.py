"""Deletion in SQLite's files: during exports, and on a nearly full disk."""

import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import text

from fitline.app import create_app
from fitline.services.api_keys import create_key
from fitline.settings import load_settings
from fitline.store import retry
from fitline.store.database import Database
from fitline.store.maintenance.backup import write_backup
from tests.support.clients import assert_problem, assert_success, create_app_client
from tests.support.databases import migrate_environment
from tests.support.datasets import create_dataset, fetch_rows
from tests.support.disks import MIB, mount_small_disk

NAME = "Learner-to-delete"
CSV = f"who,x,y\n{NAME},1,7\nb,2,0\nc,3,0\n"
TIMEOUT_SECONDS = 60


@pytest.fixture
def backend(monkeypatch):
    monkeypatch.setattr(retry, "RETRY_INTERVAL_SECONDS", 0.01)
    return "sqlite"


@pytest.fixture
def small_disk():
    with mount_small_disk() as directory:
        yield directory


def is_name_on_disk(settings):
    # In another process: closing a descriptor here would release SQLite's POSIX locks on that file.
    return subprocess.run(["grep", "-rqa", NAME, settings.data_path]).returncode == 0


def open_export(app, key, dataset):
    return app.test_client().get(f"{dataset}/rows?format=csv", headers={"Authorization": f"Bearer {key}"})


@pytest.mark.parametrize("path", ["", "/rows/1"])
def test_value_deleted_by_exited_process_is_erased_when_export_ends(
    app, authenticated_client, key, settings, path
):
    dataset, other_app = create_dataset(authenticated_client, CSV), create_app(settings)
    with open_export(app, key, dataset) as export:
        with closing(other_app.extensions["fitline"].database):
            create_app_client(other_app, key).delete(dataset + path).raise_for_status()
        assert_problem(authenticated_client.get(dataset + path), "not_found")
        assert is_name_on_disk(settings)
        assert NAME in export.text
    assert not is_name_on_disk(settings)


@pytest.mark.parametrize("chunk_rows", [1, 3])
def test_row_deleted_by_filter_between_other_rows_is_erased(
    authenticated_client, settings, monkeypatch, chunk_rows
):
    monkeypatch.setattr("fitline.store.datasets.chunks.CHUNK_ROWS", chunk_rows)
    dataset = create_dataset(authenticated_client, f"who,x,y\nb,2,0\n{NAME},1,7\nc,3,0\n")
    assert is_name_on_disk(settings)
    assert_success(authenticated_client.delete(f"{dataset}/rows", params={"where": f"who = '{NAME}'"}))
    assert not is_name_on_disk(settings)
    assert [values["who"] for values in fetch_rows(authenticated_client, dataset).values()] == ["b", "c"]


def test_value_deleted_during_external_read_is_erased_when_read_ends(
    authenticated_client, database, settings
):
    dataset = create_dataset(authenticated_client, CSV)
    with closing(sqlite3.connect(database.sqlite_path, autocommit=False)) as reader:
        reader.execute("SELECT * FROM datasets").fetchall()
        authenticated_client.delete(dataset).raise_for_status()
        assert is_name_on_disk(settings)
    database.wait_for_erasure(TIMEOUT_SECONDS)
    assert not is_name_on_disk(settings)


def test_interrupted_purge_is_hidden_from_lists_and_backups_and_resumes(
    authenticated_client, database, settings, tmp_path
):
    dataset, backup = create_dataset(authenticated_client, CSV), tmp_path / "backup"
    with database.begin_read() as connection:
        connection.exec_driver_sql("SELECT * FROM datasets").all()
        authenticated_client.delete(dataset).raise_for_status()
        assert assert_success(authenticated_client.get("/datasets"))["datasets"] == []
        write_backup(database, backup)
        database.close()
    assert NAME.encode() not in backup.read_bytes()
    with closing(Database(settings)) as restarted:
        restarted.schedule_erasure()
        restarted.wait_for_erasure(TIMEOUT_SECONDS)
        assert not is_name_on_disk(settings)


def build_columns(size_mib, column_count):
    row_count = size_mib * MIB // (8 * column_count)
    return {"columns": {f"c{index}": [1] * row_count for index in range(column_count)}}


@contextmanager
def open_client(data_directory):
    app = create_app(load_settings(migrate_environment({"FITLINE_DATA_DIR": str(data_directory)})))
    with closing(app.extensions["fitline"].database) as database:
        yield create_app_client(app, create_key(database, "tests")), database


def fill_disk(directory, free_mib):
    (directory / "filler").write_bytes(bytes(shutil.disk_usage(directory).free - free_mib * MIB))


@pytest.mark.parametrize("column_count", [2, 1_000])
def test_delete_dataset_larger_than_free_disk_succeeds_and_its_space_is_reused(small_disk, column_count):
    with open_client(small_disk) as (client, database):
        dataset = create_dataset(client, build_columns(4, column_count))
        database.truncate_wal()
        fill_disk(small_disk, free_mib=1)
        assert client.delete(dataset).status_code == 204
        assert database.fetch_first(text("SELECT count(*) FROM cells")) == (0,)
        create_dataset(client)
        assert shutil.disk_usage(small_disk).free > MIB // 2


@pytest.mark.parametrize("free_mib", [3, 6], ids=["no space for the WAL", "no space for the checkpoint"])
def test_upload_too_large_for_disk_returns_503_and_frees_the_disk(small_disk, free_mib):
    with open_client(small_disk) as (client, database):
        database.truncate_wal()
        fill_disk(small_disk, free_mib)
        assert_problem(client.post("/datasets", json=build_columns(4, 2)), "unavailable")
        assert shutil.disk_usage(small_disk).free == free_mib * MIB
        assert assert_success(client.get("/datasets"))["datasets"] == []
        create_dataset(client)


def test_trim_larger_than_free_disk_succeeds(small_disk):
    with open_client(small_disk) as (client, database):
        dataset = create_dataset(client, build_columns(4, 2))
        row_count = assert_success(client.get(dataset))["row_count"]
        database.truncate_wal()
        fill_disk(small_disk, free_mib=1)
        assert assert_success(client.delete(f"{dataset}/rows?before={row_count}"))["row_count"] == 1
        assert fetch_rows(client, dataset) == {row_count: {"c0": 1, "c1": 1}}
        assert database.fetch_first(text("SELECT count(*) FROM cells")) == (2,)


def test_replace_rows_while_purge_of_trimmed_rows_is_pending_keeps_new_rows(
    authenticated_client, database, tmp_path
):
    dataset = create_dataset(authenticated_client, {"x": [1] * 20_000, "y": [1] * 20_000})
    with database.begin_read() as connection:
        connection.exec_driver_sql("SELECT * FROM datasets").all()
        assert_success(authenticated_client.delete(f"{dataset}/rows?before=20000"))
        write_backup(database, tmp_path / "backup")
        assert_success(authenticated_client.put(f"{dataset}/rows", json={"x": [2], "y": [3]}))
    database.wait_for_erasure(TIMEOUT_SECONDS)
    assert fetch_rows(authenticated_client, dataset) == {1: {"x": 2, "y": 3}}
    with closing(sqlite3.connect(tmp_path / "backup")) as backup:
        assert backup.execute("SELECT DISTINCT first_row FROM cells").fetchall() == [(20_000,)]
