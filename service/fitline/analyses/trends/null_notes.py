"""The notes that explain the nulls among many lines."""

import numpy as np

from fitline.analyses.inputs.analysis_input import AnalysisInput
from fitline.notes import Note
from fitline.numerics.decimals import FloatArray


def build_null_notes(
    inputs: AnalysisInput, subject: str, slopes: FloatArray, *statistics: FloatArray
) -> list[Note]:
    """`subject` is what each line is fitted to. `statistics` are those that some fitted lines may lack."""
    notes, is_fitted = [], ~np.isnan(slopes)
    if unfitted_count := len(slopes) - np.count_nonzero(is_fitted):
        message = (
            f"A {subject} with too few distinct values of `{inputs.x.name}` has no line, so its "
            f"values are null: {unfitted_count:,} of {len(slopes):,}."
        )
        notes.append(Note("group_not_fitted" if subject == "series" else "window_not_fitted", message))
    if any((np.isnan(values) & is_fitted).any() for values in statistics):
        message = (
            f"R² is null for a {subject} in which `{inputs.y.name}` is constant, and the standard error "
            "for one with as many points as coefficients. A test needs both."
        )
        notes.append(Note("undefined_statistics", message))
    return notes
