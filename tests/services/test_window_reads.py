"""A `window` on a stored dataset reads only the chunks that it overlaps."""

import random

import pytest
from alembic.operations import Operations
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from fitline.store.datasets import chunks
from fitline.store.maintenance.migration import build_alembic_config
from tests.support.clients import assert_problem, assert_success
from tests.support.datasets import create_dataset


@pytest.fixture(autouse=True)
def read_chunks(monkeypatch):
    """The first rows of the chunks that were read. A chunk has 10 rows."""
    first_rows, read_table = [], chunks.ChunkRepository.read_table

    def record_read(repository, chunk_list, names=None):
        first_rows.extend(chunk.first_row for chunk in chunk_list)
        return read_table(repository, chunk_list, names)

    monkeypatch.setattr(chunks, "CHUNK_ROWS", 10)
    monkeypatch.setattr(chunks.ChunkRepository, "read_table", record_read)
    return first_rows


def build_stream():
    """Row 15 has a time of 98.5, and rows 101 to 110 are a late batch."""
    times = [*range(1, 15), 98.5, *range(16, 101), *range(10)]
    return {"columns": {"host": ["a"] * 50 + ["b"] * 60, "load": [t * t for t in times], "time": times}}


@pytest.mark.parametrize(
    ("options", "expected_n", "expected_chunks"),
    [({}, 6, [11, 91]), ({"where": "time < 75"}, 5, [11, 61, 71, 81, 91])],
)
def test_window_reads_only_overlapping_chunks(
    authenticated_client, read_chunks, options, expected_n, expected_chunks
):
    dataset = create_dataset(authenticated_client, build_stream())
    query = {"x": "time", "y": "load", "window": 5} | options
    assert assert_success(authenticated_client.get(f"{dataset}/fit", params=query))["n"] == expected_n
    assert sorted(read_chunks) == expected_chunks


def test_window_reads_chunks_without_maxima_until_migration_adds_them(
    authenticated_client, database, read_chunks
):
    dataset = create_dataset(authenticated_client, build_stream())
    with database.begin_write() as connection:
        connection.exec_driver_sql("UPDATE chunks SET maxima = NULL")
    assert assert_success(authenticated_client.get(f"{dataset}/fit?x=time&y=load&window=4"))["n"] == 5
    assert len(read_chunks) == 11
    with database.begin_write() as connection, Operations.context(MigrationContext.configure(connection)):
        connection.exec_driver_sql("ALTER TABLE chunks DROP COLUMN maxima")
        ScriptDirectory.from_config(build_alembic_config()).get_revision("0008").module.upgrade()
    read_chunks.clear()
    assert assert_success(authenticated_client.get(f"{dataset}/fit?x=time&y=load&window=5"))["n"] == 6
    assert sorted(read_chunks) == [11, 91]


@pytest.mark.parametrize("backend", ["sqlite"])
def test_window_with_invalid_x_in_old_chunk_is_rejected(authenticated_client):
    body = build_stream()
    body["columns"]["time"][2] = "soon"
    dataset = create_dataset(authenticated_client, body)
    response = authenticated_client.get(f"{dataset}/fit?x=time&y=load&window=5")
    assert "Row 3, column `time`" in assert_problem(response, "invalid_input")


@pytest.mark.parametrize("backend", ["sqlite"])
@pytest.mark.parametrize("max_small_cells", [0, 1_000])
def test_stored_window_equals_inline_window(authenticated_client, monkeypatch, max_small_cells):
    monkeypatch.setattr("fitline.services.dataset_reads._MAX_SMALL_WINDOW_CELLS", max_small_cells)
    rng = random.Random(max_small_cells)
    columns = {
        "x": [rng.choices([index / 10, rng.randint(0, 90) / 10, None], [8, 1, 1])[0] for index in range(80)],
        "y": rng.choices([1, 2, 5, 7, None], k=80),
        "z": sorted(rng.choices([1, 2, 3], k=80)),
    }
    columns["x"][30] = 777
    dataset = create_dataset(authenticated_client, {"columns": columns})
    for selection in ({}, {"missing": "777"}, {"exclude_rows": 31}, {"where": "z = 1"}, {"last": 20}):
        for window in (0.7, 3, 1_000):
            query = {"x": "x", "y": "y", "window": window} | selection
            inline = authenticated_client.post("/fit", params=query, json={"columns": columns})
            assert authenticated_client.get(f"{dataset}/fit", params=query).json() == inline.json()
