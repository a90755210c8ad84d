"""`compute_cross_products` on local Spark. The expected results come from uploading the rows as Parquet."""

import io
import json
import re
import subprocess
import sys
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fitline.analyses.inputs.analysis_input import AnalysisContext
from fitline.analyses.inputs.data_options import DataOptions
from fitline.analyses.inputs.data_source import DataSource
from fitline.analyses.inputs.table_input import TableInput
from fitline.distributed import compute_cross_products
from fitline.errors import FitlineError
from fitline.limits import Limits
from fitline.numerics.budget import Budget
from fitline.regression.cross_products_document import build_document_json
from fitline.regression.model_statistics import compute_model_statistics
from fitline.tables.readers.parquet import read_parquet
from fitline.tables.table import Roles
from tests.support.clients import assert_success
from tests.support.models import create_model
from tests.support.servers import ROOT, run_server

ROW_COUNT = 400


def build_rows():
    """Sorted by `g`, so that partitions have different levels. Row 0 has the earliest dates, and no `y`."""
    random, indexes = np.random.default_rng(18), range(ROW_COUNT)

    def repeat(*values):
        return [values[index % len(values)] for index in indexes]

    offsets = [0, *random.integers(5, 900, ROW_COUNT - 1).tolist()]
    timestamps = [datetime(2026, 3, 8, 1, 2, 3, 456, UTC) + timedelta(hours=k) for k in offsets]
    columns = {
        "y": [None, float("nan"), *random.normal(size=ROW_COUNT - 2)],
        "g": [None if k % 37 == 5 else "dcba"[k // 100] for k in indexes],
        "unit.price `net`": random.uniform(1, 9, ROW_COUNT),
        "w": repeat(1.5, 0.0, 2.0, 0.1, 3.0, 1.0, None),
        "single": pa.array(random.uniform(size=ROW_COUNT).round(3), pa.float32()),
        "money": pa.array([Decimal(k * k % 977) / 100 for k in indexes], pa.decimal128(30, 12)),
        "large": [2**62 + 1025 * k**3 if k > 390 else k % 17 for k in indexes],
        "id": [2**53 + k % 3 if k > 300 else (7, 2**53)[k % 2] for k in indexes],
        "flag": [None if k == 9 else k % 11 < 4 for k in indexes],
        "duration": [timedelta(minutes=k * k % 313) for k in indexes],
        "day": [date(1582, 9, 1) + timedelta(k * 7 % 1000) for k in offsets],
        "instant": timestamps,
        "local": [value.replace(tzinfo=None) - timedelta(hours=k % 5) for k, value in enumerate(timestamps)],
        "digits": [str(k % 13) if k < 390 else "NA" for k in indexes],
        "labels": ["x" if k > 150 else ("12", " 12 ", "", "7")[k % 4] for k in indexes],
        "iso": [f"2026-02-{k * 5 % 27 + 1:02}" for k in indexes],
        "region": repeat("EU", "NA", "AS"),
        "code": [-999.0 if k == 3 else k % 29 for k in indexes],
        "frequent": [-1 if k % 3 else k for k in indexes],
        "infrequent": [k % 31 - 1 for k in indexes],
        "infinite": [float("inf") if k == 222 else 1.0 * k for k in indexes],
        "epoch": [date(2020, 1, 1) + timedelta(k) if k % 9 else date(1970, 1, 1) for k in indexes],
    }
    return pa.table(columns)


def encode_parquet(rows):
    pq.write_table(rows, file := io.BytesIO())
    return file.getvalue()


ROWS = build_rows()


def compute_upload_document(formula, **options):
    options = DataOptions(formula=formula, **options)
    table = read_parquet(encode_parquet(ROWS), options.conventions, Limits())
    inputs = TableInput(DataSource.from_table(table, Roles()), options, AnalysisContext(Limits(), Budget(60)))
    return build_document_json(compute_model_statistics(inputs.frame, inputs.model, Budget(60)))


def assert_equals_upload(client, frame, formula, **options):
    """Compares the documents, and then the service's results from the document and from the file."""
    document = compute_cross_products(frame, formula, **options)
    assert document == compute_upload_document(formula, **options)
    actual = client.get(f"{create_model(client, cross_products=document)}/significance")
    params = {name: value or "" for name, value in options.items()} | {"formula": formula}
    expected = client.post("/significance", params=params, content=encode_parquet(ROWS))
    assert assert_success(actual)["terms"] == assert_success(expected)["terms"]


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture(scope="module")
def frame(spark, tmp_path_factory):
    """Two partitions."""
    directory = tmp_path_factory.mktemp("rows")
    for start in (0, ROW_COUNT // 2):
        pq.write_table(ROWS.slice(start, ROW_COUNT // 2), directory / f"{start}.parquet")
    interval = "make_dt_interval(0, 0, 0, duration / 1000000) as duration"  # Parquet has no such type
    return spark.read.parquet(str(directory)).selectExpr("* except (duration)", interval)


def get_error(frame, formula, **options):
    with pytest.raises(FitlineError) as raised:
        compute_cross_products(frame, formula, **options)
    return raised.value.code, str(raised.value)


def test_compute_cross_products_small_frame_gives_exact_sums(spark):
    frame = spark.createDataFrame([(0.1, 1), (0.2, 3), (None, 5)], "x double, y int")
    document = json.loads(json.dumps(compute_cross_products(frame, "y ~ .")))
    assert document["matrix"] == [["2", "3/10", "4"], ["3/10", "1/20", "7/10"], ["4", "7/10", "10"]]
    assert (document["n"], document["dropped_rows"]) == (2, 1)
    assert document["ranges"] == {"x": [0.1, 0.2], "y": [1, 3]}


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ single + money + large + factor(id) + flag + duration + infrequent", {"weights": "w"}),
        ("y ~ sqrt(day) + I(instant^2):g + local - 1", {}),
        ("y ~ instant + iso", {"x_origin": "2026-01-01"}),
        ("digits ~ labels + iso", {}),
        ("y ~ region + code + epoch", {"missing": ("NA", "-999", "1970-01-01")}),
        ("y ~ region + code + frequent", {"missing": ()}),
    ],
)
def test_compute_cross_products_each_column_type_equals_upload(authenticated_client, frame, formula, options):
    assert_equals_upload(authenticated_client, frame, formula, **options)


@pytest.mark.parametrize(
    "partition",
    [
        pytest.param(lambda frame: frame.coalesce(1), id="one"),
        pytest.param(lambda frame: frame.repartition(6, "g"), id="by level, some empty"),
    ],
)
def test_compute_cross_products_any_partitioning_equals_upload(authenticated_client, frame, partition):
    formula = r'y ~ log(`unit.price \`net\``) * factor(g, ref = "c") + factor(id)'
    assert_equals_upload(authenticated_client, partition(frame), formula, weights="w")


def test_compute_cross_products_labels_are_read_in_one_pass(spark):
    row_counter = spark.sparkContext.accumulator(0)

    def count_rows(batches):
        for batch in batches:
            row_counter.add(len(batch))
            yield batch

    frame = spark.range(0, 10, 1, 1).selectExpr("id as y", "if(id < 5, 'a', 'b') as g")
    document = compute_cross_products(frame.mapInArrow(count_rows, frame.schema), "y ~ g")
    assert row_counter.value == document["n"] == 10


@pytest.mark.parametrize(
    ("formula", "options", "code", "detail"),
    [
        ("y ~ singel", {}, "unknown_column", "There is no column `singel`. Did you mean `single`?"),
        ("day ~ y", {}, "invalid_input", "`day` holds dates, which can only be a predictor."),
        ("", {}, "invalid_input", "`formula` is empty."),
        ("y ~ day", {"date_order": "ymd"}, "invalid_input", "Invalid enum value 'ymd' - at `date_order`."),
        ("y ~ w", {"x_origin": "2026-01-01"}, "invalid_input", "`x_origin` applies to dates"),
        ("y ~ infinite", {}, "invalid_input", "Column `infinite`: expected a number, found `inf`."),
        (
            "y ~ log(w)",
            {},
            "invalid_input",
            "Column `w`: found 0, but `formula` has `log(w)`, so it must be above 0. "
            "Correct the value, or filter out its row.",
        ),
        ("y ~ region", {}, "invalid_input", "Column `region` has cells `NA`, which may be a label or a"),
        ("y ~ code", {}, "invalid_input", "Column `code`: -999 lies outside the other values (0 to 28)"),
        (
            "y ~ frequent",
            {},
            "invalid_input",
            "Column `frequent`: -1 lies outside the other values (3 to 399)",
        ),
        ("y ~ g", {"max_design_columns": 3}, "too_large", "`formula` needs at least 4 design columns"),
    ],
)
def test_compute_cross_products_invalid_input_raises_readable_error(frame, formula, options, code, detail):
    actual_code, actual_detail = get_error(frame, formula, **options)
    assert (actual_code, actual_detail[: len(detail)]) == (code, detail)


@pytest.mark.parametrize("condition", ["false", "y is null or g is null"])
def test_compute_cross_products_no_usable_rows_raises_too_few_points(frame, condition):
    assert get_error(frame.where(condition), "y ~ g + day")[0] == "too_few_points"


def test_compute_cross_products_many_distinct_strings_asks_for_a_cast(spark):
    frame = spark.range(0, 100_001, 1, 2).selectExpr("id as y", "string(id) as x")
    assert "over 100,000 distinct strings. Cast it" in get_error(frame, "y ~ x")[1]


def test_compute_cross_products_several_chunks_in_a_partition_add_up(spark):
    n = 1_200_000
    frame = spark.range(0, n, 1, 1).selectExpr("id as x", "id + 1 as y")
    document = compute_cross_products(frame, "y ~ x")
    assert Fraction(document["matrix"][1][2]) == (n - 1) * n * (n + 1) // 3


def test_distributed_imports_no_web_framework_or_database_library():
    program = "from fitline.distributed import compute_cross_products; import sys; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "fitline.distributed.partitions" in modules
    assert not {"flask", "werkzeug", "sqlalchemy", "marshmallow"} & set(modules)


def test_documented_example_prints_its_scored_row(spark, environment, key, capsys, monkeypatch):
    example = re.search(
        r"## From a Spark.*?```python\n(.*?)```", (ROOT / "docs/models.md").read_text(), re.S
    )[1]
    monkeypatch.setenv("no_proxy", "*")
    with run_server(environment) as server:
        exec(example, {"spark": spark, "url": server.url, "key": key})
    # By hand: the slope within regions is (2360 + 570) / (800 + 200), and the south's means are (70, 229.5).
    assert capsys.readouterr().out == "5 244.15\n"
    assert example.endswith("# 5 244.15\n")
