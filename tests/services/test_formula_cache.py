"""Each response from the cache is compared with an inline request on the same rows, which caches nothing."""

import random

import pytest
from sqlalchemy import event, select

from fitline.store.datasets import formula_cache, formula_statistics
from fitline.store.datasets.records import get_record
from fitline.store.datasets.tables import cached_formulas
from tests.support.clients import assert_problem, assert_success
from tests.support.datasets import create_dataset, fetch_rows, is_cache_hit

FORMULA = "y ~ a + g"
QUERIES = [
    {"formula": "y ~ a * g + I(b^2)", "weights": "w"},
    {"formula": "log(y) ~ 0 + factor(k):g + sqrt(b)"},
    {"formula": 'y ~ factor(g, ref = "m") + day', "x_origin": "2026-01-01"},
    {"formula": "y ~ b + I(b^2)"},
    {"formula": "y ~ b"},
]
on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


def generate_rows(rng, row_count, levels="mn"):
    return [
        {
            "a": rng.choice([None, *[rng.uniform(0, 9)] * 5]),
            "y": rng.randrange(100, 999) / 100,
            "b": rng.randrange(1, 99) / 10,
            "w": rng.choice([0, 1, 2.5, 0.3, 7]),
            "g": rng.choice(levels),
            "k": rng.randrange(2 + len(levels) // 4),
            "day": f"2026-03-{rng.randrange(10, 30)}",
        }
        for _ in range(row_count)
    ]


def append_rows(client, dataset, rows):
    assert_success(client.post(f"{dataset}/rows", json={"rows": rows}))


def fit_formula(client, dataset, formula=FORMULA):
    return client.get(f"{dataset}/fit", params={"formula": formula})


def read_entries(database):
    with database.begin_read() as connection:
        return connection.scalars(select(cached_formulas.c.body)).all()


@pytest.fixture
def rng():
    return random.Random(16)


@pytest.fixture
def dataset(authenticated_client, rng):
    """A dataset whose statistics of `FORMULA` are cached."""
    dataset = create_dataset(authenticated_client, {"rows": generate_rows(rng, 30)}, x="a", y="y")
    assert not is_cache_hit(fit_formula(authenticated_client, dataset))
    return dataset


def test_fit_after_random_writes_equals_fit_of_same_rows(authenticated_client, dataset, rng):
    client, levels, operations = authenticated_client, "mn", ["append"] * 4 + ["new_level"] * 3
    operations += ["edit", "delete", "delete_level", "trim", "replace"]
    rng.shuffle(operations)
    rows, new_levels = fetch_rows(client, dataset), iter("zca")
    for step, operation in enumerate(["append", *operations, "append"]):
        row = rng.choice(list(rows))
        levels += next(new_levels) if operation == "new_level" else ""
        match operation:
            case "append" | "new_level":
                append_rows(
                    client, dataset, generate_rows(rng, rng.choice([1, 3, 9]), levels[-1] * 2 + levels)
                )
            case "edit":
                assert_success(client.patch(f"{dataset}/rows/{row}", json={"values": {"y": 11.5, "g": "n"}}))
            case "delete":
                assert_success(client.delete(f"{dataset}/rows/{row}"))
            case "delete_level":
                assert_success(client.delete(f"{dataset}/rows", params={"where": "g = 'z' or b < 1"}))
            case "trim":
                assert_success(client.delete(f"{dataset}/rows", params={"before": min(rows) + 3}))
            case "replace":
                assert_success(client.put(f"{dataset}/rows", json={"rows": generate_rows(rng, 30)}))
        rows = fetch_rows(client, dataset)
        for query in QUERIES:
            stored = client.get(f"{dataset}/fit", params=query)
            inline = client.post("/fit", json={"rows": list(rows.values())} | query)
            assert assert_success(stored) == assert_success(inline), (step, operation, query)
            assert is_cache_hit(stored) == (step > 0 and operation in ("append", "new_level"))


@on_sqlite
def test_fit_after_append_of_new_reference_level_queries_no_rows(
    authenticated_client, database, dataset, rng
):
    append_rows(authenticated_client, dataset, generate_rows(rng, 5, "a"))
    statements = []
    event.listen(database.engine, "before_cursor_execute", lambda *args: statements.append(args[2]))
    assert fit_formula(authenticated_client, dataset).json()["term_names"] == [
        "intercept",
        "a",
        "g[m]",
        "g[n]",
    ]
    assert_success(
        authenticated_client.get(f"{dataset}/significance", params={"formula": FORMULA, "press": False})
    )
    assert statements
    assert not [sql for sql in statements if "chunks" in sql or "cells" in sql]


@pytest.mark.parametrize("path", ["", "/rows/31", "/rows?before=32"])
def test_deletion_leaves_no_entry(authenticated_client, database, dataset, rng, path):
    append_rows(
        authenticated_client, dataset, [generate_rows(rng, 1)[0] | {"a": 1, "g": "Learner-to-delete"}]
    )
    assert b"Learner-to-delete" in read_entries(database)[0]
    authenticated_client.delete(dataset + path).raise_for_status()
    assert read_entries(database) == []


@on_sqlite
@pytest.mark.parametrize(
    ("formula", "values", "detail"),
    [("y ~ log(b) + g", {"b": 0}, "Row 31"), ("y ~ b + g", {"b": -999}, "missing-value code")],
)
def test_append_of_invalid_value_succeeds_and_next_fit_reports_it(
    authenticated_client, dataset, rng, formula, values, detail
):
    assert_success(fit_formula(authenticated_client, dataset, formula))
    append_rows(authenticated_client, dataset, [generate_rows(rng, 1)[0] | values])
    assert detail in assert_problem(fit_formula(authenticated_client, dataset, formula), "invalid_input")


@on_sqlite
def test_append_of_only_incomplete_rows_counts_them(authenticated_client, dataset):
    dropped_rows = fit_formula(authenticated_client, dataset).json()["dropped_rows"]
    append_rows(authenticated_client, dataset, [{"a": 1, "y": 2}, {"g": "q"}])
    response = fit_formula(authenticated_client, dataset)
    assert (is_cache_hit(response), response.json()["dropped_rows"]) == (True, dropped_rows + 2)


@on_sqlite
@pytest.mark.parametrize(
    ("module", "limit", "value"),
    [
        (formula_cache, "MAX_APPEND_SECONDS", 0),
        (formula_cache, "MAX_DATASET_BYTES", 100),
        (formula_cache, "MAX_UNUSED_APPENDS", 0),
        (formula_statistics, "MAX_CACHED_COLUMNS", 4),
    ],
)
def test_append_past_limit_drops_entry(
    authenticated_client, database, dataset, rng, monkeypatch, module, limit, value
):
    monkeypatch.setattr(module, limit, value)
    append_rows(authenticated_client, dataset, generate_rows(rng, 5, "z"))
    assert read_entries(database) == []
    assert "g[z]" in fit_formula(authenticated_client, dataset).json()["term_names"]


@on_sqlite
def test_fit_keeps_entry_from_expiring(authenticated_client, dataset, rng, monkeypatch):
    monkeypatch.setattr(formula_cache, "MAX_UNUSED_APPENDS", 1)
    monkeypatch.setattr(formula_cache, "_USE_RECORDING_INTERVAL", 1)
    for _ in range(3):
        append_rows(authenticated_client, dataset, generate_rows(rng, 1))
        assert is_cache_hit(fit_formula(authenticated_client, dataset))


@pytest.mark.parametrize("limit", ["MAX_DATASET_ENTRIES", "MAX_TOTAL_ENTRIES", "MAX_TOTAL_BYTES"])
def test_insertion_past_limit_evicts_oldest_entry(
    authenticated_client, database, dataset, monkeypatch, limit
):
    (oldest,) = read_entries(database)
    monkeypatch.setattr(formula_cache, limit, len(oldest) + 100 if "BYTES" in limit else 1)
    assert_success(fit_formula(authenticated_client, dataset, "y ~ b + g"))
    (entry,) = read_entries(database)
    assert entry != oldest


def test_insertion_for_earlier_revision_stores_nothing(authenticated_client, database, workspace_id, dataset):
    with database.begin_read() as connection:
        record = get_record(connection, workspace_id, dataset.rpartition("/")[2])
    assert_success(authenticated_client.delete(f"{dataset}/rows/1"))
    with database.begin_write() as connection:
        formula_cache.insert_formula(connection, record, "key", b"deleted values")
    assert read_entries(database) == []
