"""The notes of `scores`, which count the rows that have nulls and say why."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fitline.analyses.inputs.fitted_model import FittedModel
from fitline.analyses.models.new_rows import NewRows
from fitline.analyses.reporting.notes import NO_ERROR_DF
from fitline.formula.model_frame import FrameColumn
from fitline.formula.transforms import TRANSFORMS
from fitline.notes import Note
from fitline.regression.scoring import NewObservations, RowScores
from fitline.tables.cell_formatting import format_excerpt, to_labels
from fitline.tables.cells import find_invalid_cells
from fitline.tables.native_numbers import strip_native_suffix
from fitline.tables.operations import take_rows
from fitline.tables.table import Column, Table

type _Mask = NDArray[np.bool_]

_MAX_LISTED_REASONS = 10


def build_score_notes(
    fitted: FittedModel,
    new_rows: NewRows,
    predictors: Sequence[FrameColumn],
    usable: _Mask | slice,
    observations: NewObservations,
    scores: RowScores,
) -> list[Note]:
    """`predictors` are on the scale of the fit. `observations` and `scores` cover the `usable` rows."""
    model, all_rows = fitted.model, new_rows.frame.rows
    rows, is_scored, notes = all_rows[usable], np.isfinite(scores.predicted), []
    if unscored_count := len(all_rows) - int(np.count_nonzero(is_scored)):
        is_estimable = ~np.isinf(scores.unscaled_variance)
        reasons = [
            *_list_cell_reasons(fitted, new_rows, predictors),
            *_describe_rows(~is_estimable, rows, "the prediction depends on an aliased coefficient"),
            *_describe_rows(
                is_estimable & ~is_scored, rows, f"no finite `{fitted.y.name}` has the fitted value"
            ),
        ]
        count = f"{unscored_count:,} of {len(all_rows):,} rows could not be scored"
        notes.append(Note("rows_unscored", f"{count}. {' '.join(reasons[:_MAX_LISTED_REASONS])}"))
    has_weight = ~np.isnan(observations.weights)
    subject = f"`{model.weights_column or model.weighting}` gives no positive weight"
    for reason in _describe_rows(is_scored & ~has_weight, rows, subject):
        notes.append(Note("no_weight", f"{reason} The interval needs one: send it, or set `at_weight`."))
    if not fitted.fit.error_df:
        notes.append(NO_ERROR_DF)
    else:
        is_unbounded = is_scored & has_weight & ~(np.isfinite(scores.lower) & np.isfinite(scores.upper))
        subject = f"a bound of the interval is null, since no finite `{fitted.y.name}` gives it"
        notes += [Note("not_invertible", reason) for reason in _describe_rows(is_unbounded, rows, subject)]
    if (texts := find_invalid_cells(new_rows.columns[fitted.y.name])) is not None:
        is_invalid = texts.is_valid().to_numpy(zero_copy_only=False)
        subject = f"`{fitted.y.name}` is not a number, so `residual` is null"
        notes += [
            Note("invalid_response", reason) for reason in _describe_rows(is_invalid, all_rows, subject)
        ]
    return notes


def _list_cell_reasons(
    fitted: FittedModel, new_rows: NewRows, predictors: Sequence[FrameColumn]
) -> list[str]:
    frame, reasons = new_rows.frame, []
    for variable, given, transformed in zip(
        fitted.model.predictors, frame.predictors, predictors, strict=True
    ):
        if (is_usable := np.isfinite(transformed.raw)).all():
            continue
        name, column = variable.column, new_rows.columns[variable.column]
        is_missing = np.isnan(column.numbers)
        if column.texts is not None:
            is_missing &= column.texts.is_null().to_numpy(zero_copy_only=False)
        expected = "a date" if column.schema.type == "date" else "a number"
        problem = "has a level that the model lacks" if variable.is_categorical else f"is not {expected}"
        is_unread = np.isnan(given.raw)
        reasons += _describe_rows(is_missing, frame.rows, f"`{name}` has no value")
        reasons += _describe_rows(is_unread & ~is_missing, frame.rows, f"`{name}` {problem}", column)
        if variable.transform:
            subject = (
                f"`{variable.label}` is undefined: `{name}` {TRANSFORMS[variable.transform].requirement}"
            )
            reasons += _describe_rows(~is_unread & ~is_usable, frame.rows, subject, column)
    return list(dict.fromkeys(reasons))


def _describe_rows(
    mask: _Mask, rows: NDArray[np.int64], problem: str, column: Column | None = None
) -> list[str]:
    """Return one sentence on the rows of `mask`, or none. It quotes the first such cell of `column`."""
    if not (count := int(np.count_nonzero(mask))):
        return []
    index, cell = int(mask.argmax()), ""
    if column:
        (first,) = take_rows(Table((column,), rows), slice(index, index + 1)).columns
        cell = f" (`{format_excerpt(strip_native_suffix(to_labels(first)[0].as_py()))}`)"
    others = f" and {count - 1:,} more" if count > 1 else ""
    return [f"In row {rows[index]}{cell}{others}, {problem}."]
