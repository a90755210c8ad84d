"""Test a model of several predictors for curvature, by adding one column at a time."""

from collections.abc import Iterator
from itertools import batched, count
from operator import itemgetter

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from fitline.formula.model_frame import ModelFrame
from fitline.formula.model_spec import ModelSpec
from fitline.formula.variables import ModelVariable
from fitline.numerics.decimals import FloatArray, compute_max_abs
from fitline.numerics.distributions import compute_f_p_value
from fitline.numerics.rational import to_rational
from fitline.regression.diagnostics.orthonormal_design import map_to_unit_interval
from fitline.regression.diagnostics.residual_tests import Outcome
from fitline.regression.influence import Influence

# The design is accurate to about 1e-11, so a column with less than this fraction outside it is aliased.
_ALIASING_TOLERANCE = 1e-8
# Columns that are projected together, which saves passes over the design.
_BATCH_SIZE = 4


class AddedColumnTest(Struct, frozen=True):
    # None stands for the squared fitted values: Tukey's test.
    variable: ModelVariable | None
    outcome: Outcome


def run_curvature_tests(
    frame: ModelFrame, model: ModelSpec, influence: Influence, design: FloatArray
) -> list[AddedColumnTest]:
    """Return each added column's F, largest first, with its p-value times their number (Bonferroni).

    `design` is orthonormal. With c the part of a column outside it, the partial R² is (cᵀz)² / (cᵀc·zᵀz).
    """
    z, error_df = influence.scaled_residual, len(frame) - design.shape[1] - 1
    scores: list[tuple[float, ModelVariable | None]] = []
    for batch in batched(_iter_added_columns(frame, model, influence.predicted), _BATCH_SIZE, strict=False):
        variables, columns = [variable for variable, _ in batch], np.array([column for _, column in batch])
        if frame.weights is not None:
            columns *= np.sqrt(frame.weights / frame.weights.max())
        norms = np.linalg.norm(columns, axis=1)
        columns -= columns @ design @ design.T
        for variable, column, norm in zip(variables, columns, norms, strict=True):
            if (remaining_norm := np.linalg.norm(column)) > _ALIASING_TOLERANCE * norm:
                scores.append((min(1.0, float((column @ z / remaining_norm) ** 2 / (z @ z))), variable))
    tests = []
    for partial_r_squared, variable in sorted(scores, key=itemgetter(0), reverse=True):
        statistic = error_df * partial_r_squared / (1 - partial_r_squared) if partial_r_squared < 1 else None
        p_value = compute_f_p_value(to_rational(partial_r_squared), 1, error_df)
        tests.append(
            AddedColumnTest(variable, Outcome(statistic, p_value and min(1.0, p_value * len(scores))))
        )
    return tests


def _iter_added_columns(
    frame: ModelFrame, model: ModelSpec, fitted_values: FloatArray
) -> Iterator[tuple[ModelVariable | None, FloatArray]]:
    """Yield the next power of each numeric predictor and, with several predictors, the squared fit."""
    main_effects = {term[0] for term in model.terms if len(term) == 1}
    spans_constant = model.intercept or any(variable.is_categorical for variable in main_effects)
    for variable, column in zip(model.predictors, frame.predictors, strict=True):
        if not variable.is_categorical:
            powers = (replace(variable, power=power) for power in count(2))
            added = next(power for power in powers if power not in main_effects)
            yield (
                added,
                _compute_power(column.values, added.power, spans_constant and variable in main_effects),
            )
    if len(model.predictors) > 1 and np.isfinite(fitted_values).all():
        yield None, _compute_power(fitted_values, 2, spans_constant)


def _compute_power(values: FloatArray, power: int, has_lower_powers: bool) -> FloatArray:
    """Where the model has every lower power, centering changes no test and prevents cancellation."""
    values = values / (compute_max_abs(values) or 1.0)
    with np.errstate(under="ignore"):
        return (map_to_unit_interval(values) if has_lower_powers else values) ** power
