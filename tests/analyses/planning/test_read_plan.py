import numpy as np
import pytest
from msgspec.structs import replace

from fitline.analyses import fit, significance
from fitline.analyses.inputs.data_source import DataSource
from fitline.analyses.planning.cost import estimate_seconds
from fitline.analyses.planning.read_plan import build_read_plan
from fitline.analyses.what_if import analysis as what_if
from fitline.analyses.what_if.step_options import StepOptions
from fitline.formula.model_frame import ModelFrame
from fitline.limits import Limits
from fitline.regression.sufficient_statistics import SufficientStatistics
from fitline.tables.operations import take_rows
from fitline.tables.table import Column, ColumnSchema, Roles, Table

ROLES = Roles("x", "y")
SCHEMAS = [ColumnSchema("x", "number"), ColumnSchema("y", "number"), ColumnSchema("day", "date")]
METADATA = DataSource(SCHEMAS, ROLES, [], 5, {})


def build_table(x, y):
    return Table(
        (Column(SCHEMAS[0], np.array(x, float)), Column(SCHEMAS[1], np.array(y, float))),
        np.arange(1, len(x) + 1),
    )


def add_statistics(table):
    frame = ModelFrame.from_xy(table.rows, *(column.numbers for column in table.columns))
    return replace(METADATA, statistics=SufficientStatistics.from_frame(frame))


def create_plan(analysis, **options):
    return build_read_plan(analysis, analysis.options(**options), METADATA, Limits())


@pytest.mark.parametrize(
    ("analysis", "options", "is_satisfied"),
    [
        (fit.ANALYSIS, {}, True),
        (fit.ANALYSIS, {"through_origin": True}, True),
        (fit.ANALYSIS, {"model": "polynomial", "degree": 2}, False),
        (fit.ANALYSIS, {"weighting": "inverse_x"}, False),
        (fit.ANALYSIS, {"exclude_rows": (2,)}, False),
        (fit.ANALYSIS, {"missing": ("3",)}, False),
        (significance.ANALYSIS, {}, False),
        (significance.ANALYSIS, {"press": False}, True),
        (significance.ANALYSIS, {"robust": True}, False),
        (what_if.ANALYSIS, {"steps": (), "save_as": "copy"}, False),
    ],
)
def test_statistics_satisfy_only_a_line_of_all_rows(analysis, options, is_satisfied):
    source = add_statistics(build_table([1, 2, 3, 4], [2, 3, 5, 9]))
    assert create_plan(analysis, **options).is_satisfied_by(source) is is_satisfied


def test_statistics_with_possible_sentinel_do_not_satisfy_plan():
    assert not create_plan(fit.ANALYSIS).is_satisfied_by(
        add_statistics(build_table([1, 2, 3], [2, -9999, 5]))
    )


@pytest.mark.parametrize(("row", "is_satisfied"), [(1, False), (2, True), (3, False)])
def test_removing_row_at_bound_of_range_needs_all_rows(row, is_satisfied):
    table = build_table([1, 2, 3, 4], [4, 3, 9, 2])
    plan = create_plan(what_if.ANALYSIS, steps=(StepOptions(op="remove_point", row=row),))
    source = replace(add_statistics(table), table=take_rows(table, table.rows == row))
    assert (plan.row_numbers, plan.is_satisfied_by(source)) == ((row,), is_satisfied)


def test_last_limits_read_unless_date_origin_is_unknown():
    assert create_plan(fit.ANALYSIS, last=2).last == 2
    assert create_plan(fit.ANALYSIS, last=2, x="day", x_origin="2026-01-01").last == 2
    assert create_plan(fit.ANALYSIS, last=2, x="day").last is None


def test_cost_of_small_polynomial_depends_on_range_of_magnitudes():
    options = fit.FitOptions(model="polynomial", degree=8)
    narrow, wide = (build_table(x, range(30)) for x in (range(30), np.logspace(-100, 100, 30)))
    assert estimate_seconds(fit.ANALYSIS, options, 30, wide) > 5 * estimate_seconds(
        fit.ANALYSIS, options, 30, narrow
    )
