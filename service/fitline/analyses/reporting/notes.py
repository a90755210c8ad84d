"""The notes that several analyses share."""

import re

from fitline.analyses.inputs.fitted_model import FittedModel, Variable
from fitline.formatting import format_input, format_names, format_p_value
from fitline.formula.contrasts import list_coefficient_names
from fitline.formula.model_spec import ModelSpec
from fitline.notes import Note
from fitline.numerics.rational import Rounder
from fitline.regression.sufficient_statistics import ValueRange

OUT_OF_RANGE = Note(
    "out_of_range",
    "A statistic is outside the range of a double, so it is null. The others are unaffected. "
    "Change the units to bring it into range.",
)
NO_WEIGHT = Note(
    "no_weight",
    "The fit has `weights`, so the interval for a new observation depends on its weight. "
    "Set `at_weight`, on the same scale as `weights`.",
)
NO_ERROR_DF = Note(
    "no_error_df",
    "There are as many points as coefficients, so the fit has 0 residual degrees of freedom. "
    "Add a point to get tests and intervals.",
)
_PERFECT_FIT = Note(
    "perfect_fit", "Every point lies exactly on the fit, so F and t are infinite and are reported as null."
)
_NEAR_PERFECT_FIT = Note(
    "near_perfect_fit",
    "The residuals are no larger than the rounding error of the input, so tests on them are not meaningful.",
)
_UNCENTERED_R_SQUARED = Note(
    "uncentered_r_squared",
    "The fit has no intercept, so R² and the total sum of squares are uncentered: about 0, not about "
    "the mean. Do not compare this R² with that of a fit with an intercept.",
)
# Not an identifier such as 007, or one too long for a double.
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:[.,][0-9]+)?")


def build_common_notes(fitted: FittedModel, rounder: Rounder) -> list[Note]:
    """Return notes on the data and on null statistics. Call it after the last use of `rounder`."""
    regression, fit, notes = fitted.estimate, fitted.fit, list(fitted.notes)
    if fitted.model.levels:
        notes += _build_numeric_level_notes(fitted.model)
    if fit.aliases:
        notes.append(_build_aliased_note(fitted))
    if not fitted.is_simple and (indices := regression.list_nearly_aliased_columns()):
        notes.append(_build_nearly_aliased_note(fitted, indices))
    if fit.sst == 0:
        consequence = "the slope is 0, and r and R² are" if fitted.is_simple else "R² is"
        message = f"`{fitted.y.name}` is constant: {consequence} undefined."
        notes.append(Note("constant_y", message))
    if fit.error_df == 0:
        notes.append(NO_ERROR_DF)
    elif fit.r_squared == 1:
        notes.append(_PERFECT_FIT)
    elif regression.is_within_rounding:
        notes.append(_NEAR_PERFECT_FIT)
    if not regression.model.intercept:
        notes.append(_UNCENTERED_R_SQUARED)
    if rounder.out_of_range:
        notes.append(OUT_OF_RANGE)
    return notes


def build_significance_notes(fitted: FittedModel, p_value: float | None, alpha: float) -> list[Note]:
    return build_p_value_notes(p_value, alpha, fitted.x if fitted.is_simple else None, fitted.y)


def build_p_value_notes(p_value: float | None, alpha: float, x: Variable | None, y: Variable) -> list[Note]:
    """`x` is None unless it is the only predictor."""
    if p_value is None or p_value <= alpha:
        return []
    predictors = f"`{x.name}`" if x else "the predictors"
    message = (
        f"{format_p_value(p_value, alpha)} is above {format_input(alpha)}: the association between "
        f"{predictors} and `{y.name}` is not significant, and R² may be due to chance."
    )
    return [Note("not_significant", message)]


def build_intercept_notes(x: Variable, range_x: ValueRange) -> list[Note]:
    if range_x[0] <= 0 <= range_x[1]:
        return []
    message = (
        f"`{x.name}` ranges {x.format_range(range_x)}, so x = 0 "
        "is outside the data, and the intercept is an extrapolation."
    )
    return [Note("intercept_outside_data", message)]


def _build_numeric_level_notes(model: ModelSpec) -> list[Note]:
    """A column of measurements is read as text if most of its cells are marks such as `ND`."""
    notes = []
    for name, levels in model.levels.items():
        numbers = [level for level in levels if isinstance(level, str) and _NUMBER.fullmatch(level)]
        if 2 * len(numbers) > len(levels):
            message = (
                f"`{name}` holds text, so it is categorical, although levels such as `{numbers[0]}` are "
                "numbers. To fit one slope, correct its other cells, or list them in `missing` on upload."
            )
            notes.append(Note("numeric_levels", message))
    return notes


def _build_nearly_aliased_note(fitted: FittedModel, indices: list[int]) -> Note:
    names = list_coefficient_names(fitted.model)
    message = (
        f"{format_names([names[k] for k in indices])}: collinear to about 13 digits, but not exactly. If one "
        "column was computed from the others, their coefficients fit only its rounding error: remove it. "
        "Otherwise, center the columns."
    )
    return Note("nearly_collinear", message)


def _build_aliased_note(fitted: FittedModel) -> Note:
    names = list_coefficient_names(fitted.model)
    (index, factors), *others = fitted.fit.aliases.items()
    dependencies = [names[k] for k, factor in factors.items() if factor]
    reason = (
        f"is a linear combination of {format_names(dependencies)}" if dependencies else "is 0 in every row"
    )
    message = f"`{names[index]}` {reason}, so its coefficient is not estimable, and is null."
    if others:
        message += f" Also aliased: {format_names([names[k] for k, _ in others])}."
    return Note(
        "aliased_terms", f"{message} The other coefficients are those of the model without aliased columns."
    )
