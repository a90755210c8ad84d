"""The `groups` analysis: one fit per group, and the ANCOVA tests of whether they differ."""

from dataclasses import dataclass
from statistics import median

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from fitline.analyses.analysis import Analysis, CostModel
from fitline.analyses.fit import Fit, FitOptions, describe_fit
from fitline.analyses.inputs.analysis_input import AnalysisInput
from fitline.analyses.inputs.fitted_model import FittedModel
from fitline.analyses.inputs.group_split import Label, split_into_groups
from fitline.analyses.inputs.table_input import require_table
from fitline.analyses.reporting.notes import build_common_notes
from fitline.formatting import format_input, format_names, format_p_value
from fitline.formula.model_frame import ModelFrame
from fitline.formula.model_spec import ModelSpec
from fitline.notes import Note
from fitline.numerics.budget import Budget, BudgetExceededError, Computation
from fitline.numerics.rational import Rounder, count_bits
from fitline.regression.ancova import (
    GroupComparison,
    compare_groups,
    estimate_comparison_seconds,
    sum_pairwise,
)
from fitline.regression.anova import FTest
from fitline.regression.model_statistics import ModelStatistics
from fitline.regression.simple_regression import try_fit_simple_regression
from fitline.regression.sufficient_statistics import compute_ranges
from fitline.tables.cell_formatting import format_excerpt

_MAX_LISTED_GROUPS = 5
_SAMPLED_GROUPS, _MIN_GROUPS_TO_SAMPLE = 5, 100


@dataclass(frozen=True, kw_only=True)
class GroupOptions(FitOptions):
    group_by: str

    @property
    def group_name(self) -> str:
        return self.group_by


class GroupFit(Struct, frozen=True):
    """`fit` is null where the group has too few distinct x values."""

    group: Label
    fit: Fit | None


class GroupTest(Struct, frozen=True):
    f: float | None
    p_value: float | None
    df: int
    error_df: int


class Groups(Struct, frozen=True):
    """`equal_slopes` tests separate lines against parallel ones, whose slope is `common_slope`;
    `equal_intercepts` tests parallel lines against one line."""

    groups: list[GroupFit]
    pooled: Fit
    common_slope: float | None
    equal_slopes: GroupTest
    equal_intercepts: GroupTest
    conclusion: str
    notes: list[Note]


def run_groups(analysis_input: AnalysisInput, options: GroupOptions) -> Groups:
    inputs = require_table(analysis_input)
    assert inputs.columns.group
    name, model, budget, rounder = inputs.columns.group.name, inputs.model, inputs.context.budget, Rounder()
    frame, groups = split_into_groups(inputs)
    transformed = frame.apply_transforms(model)
    _ensure_budget(transformed, list(groups.values()), model, budget)
    group_products, fits = [], dict[Label, FittedModel | None].fromkeys(groups)
    for label, indices in groups.items():
        group = transformed.take(indices)
        group_products.append(group.compute_cross_products(model.degree, budget))
        if regression := try_fit_simple_regression(group_products[-1], model, budget):
            ranges = compute_ranges(frame.take(indices) if model.has_transforms else group)
            fits[label] = FittedModel(regression, inputs.x, inputs.y, *ranges)
    pooled_products = sum_pairwise(group_products or [transformed.compute_cross_products(model.degree)])
    pooled_ranges = dict(zip((inputs.x.name, inputs.y.name), compute_ranges(frame), strict=True))
    pooled = inputs.fit_statistics(ModelStatistics(model, pooled_products, pooled_ranges, frame.dropped_rows))
    comparison = compare_groups(group_products, pooled_products, model.through_origin, budget)
    slopes = _describe_test(comparison.equal_slopes, rounder)
    intercepts = _describe_test(comparison.equal_intercepts, rounder)
    return Groups(
        groups=[
            GroupFit(label, describe_fit(fit, options.alpha) if fit else None) for label, fit in fits.items()
        ],
        pooled=describe_fit(pooled, options.alpha),
        common_slope=rounder.round(comparison.common_slope),
        equal_slopes=slopes,
        equal_intercepts=intercepts,
        conclusion=_format_conclusion(slopes, intercepts, model, options.alpha),
        notes=build_common_notes(pooled, rounder)
        + _build_group_notes(fits, pooled, name)
        + _build_test_notes(comparison),
    )


def _ensure_budget(
    frame: ModelFrame, groups: list[NDArray[np.intp]], model: ModelSpec, budget: Budget
) -> None:
    """Extrapolate the cost from a sample of the groups, so that `too_costly` is raised before the work."""
    if len(groups) < _MIN_GROUPS_TO_SAMPLE:
        return
    # If half of the groups each cost over twice their share, they alone exceed the budget.
    max_seconds = 2 * budget.seconds / len(groups)
    sample = groups[:: len(groups) // _SAMPLED_GROUPS]
    costs = [_estimate_group_cost(frame.take(indices), model, max_seconds) for indices in sample]
    seconds, sse_bits = (median(values) * len(groups) for values in zip(*costs, strict=True))
    budget.ensure_available(seconds + estimate_comparison_seconds(sse_bits), Computation.ANCOVA)


def _estimate_group_cost(group: ModelFrame, model: ModelSpec, max_seconds: float) -> tuple[float, int]:
    """Return the estimated seconds of one group's fit, at most `max_seconds`, and the bits of its SSE."""
    budget = Budget(max_seconds)
    try:
        cross_products = group.compute_cross_products(model.degree, budget)
        regression = try_fit_simple_regression(cross_products, model, budget)
    except BudgetExceededError:
        return max_seconds, 0
    return max_seconds - budget.seconds, count_bits(regression.fit.sse) if regression else 0


def _describe_test(test: FTest, rounder: Rounder) -> GroupTest:
    return GroupTest(rounder.round(test.f), test.p_value, test.effect_df, test.full.df)


def _format_conclusion(slopes: GroupTest, intercepts: GroupTest, model: ModelSpec, alpha: float) -> str:
    subject = "groups' slopes" if model.degree == 1 else "groups' shapes"
    if slopes.p_value is None:
        text = f"The {subject} cannot be compared; see `notes`."
    else:
        claim = f"{subject} differ ({format_p_value(slopes.p_value, alpha)})"
        if slopes.p_value <= alpha:
            return f"The {claim}, so describe each group by its own fit."
        text = f"There is not enough evidence that the {claim}."
    if intercepts.p_value is None:
        return text
    qualifier = "" if intercepts.p_value <= alpha else "there is not enough evidence that "
    evidence = format_p_value(intercepts.p_value, alpha)
    return f"{text} Assuming parallel fits, {qualifier}their intercepts differ ({evidence})."


def _build_group_notes(fits: dict[Label, FittedModel | None], pooled: FittedModel, name: str) -> list[Note]:
    notes, x, y, pooled_slope = [], pooled.x.name, pooled.y.name, pooled.regression.slope
    if unfitted := [label for label, fit in fits.items() if fit is None]:
        labels = [
            format_excerpt(label) if isinstance(label, str) else format_input(label) for label in unfitted
        ]
        message = (
            f"There are too few distinct values of `{x}` to fit {format_names(labels, _MAX_LISTED_GROUPS)} "
            "separately. Those rows are still in the pooled fit and the tests."
        )
        notes.append(Note("group_not_fitted", message))
    slopes = [fit.regression.slope for fit in fits.values() if fit]
    if len(slopes) > 1 and all(slope * pooled_slope < 0 for slope in slopes):
        pooled_trend, group_trend = ("rises", "falls") if pooled_slope > 0 else ("falls", "rises")
        message = (
            f"Simpson's paradox: `{y}` {group_trend} with `{x}` within every `{name}`, yet {pooled_trend} "
            "when they are pooled. The pooled slope reflects differences between groups, not within them."
        )
        notes.append(Note("simpsons_paradox", message))
    return notes


def _build_test_notes(comparison: GroupComparison) -> list[Note]:
    notes = []
    for name, test, coefficient in (
        ("equal_slopes", comparison.equal_slopes, "slope"),
        ("equal_intercepts", comparison.equal_intercepts, "intercept"),
    ):
        if not test.effect_df:
            reason = f"is null: it needs two groups that each have an estimable {coefficient}"
        elif not test.full.df:
            reason = "is null: the groups' fits have 0 residual degrees of freedom"
        elif not test.full.sse:
            reason = "has no F: the groups' points lie exactly on their fits"
        else:
            continue
        notes.append(Note("test_not_run", f"`{name}` {reason}."))
    return notes


ANALYSIS = Analysis(
    name="groups",
    summary="One fit per group, and tests of whether they differ",
    options=GroupOptions,
    result=Groups,
    run=run_groups,
    example={
        "columns": {
            "x": [1, 2, 3, 4, 5, 6, 7, 8],
            "y": [64, 61, 60, 55, 85, 84, 79, 78],
            "section": ["A", "A", "A", "A", "B", "B", "B", "B"],
        },
        "group_by": "section",
    },
    # The number of groups is not known yet, so assume one for every few rows.
    cost=CostModel(row_seconds=5e-5),
)
