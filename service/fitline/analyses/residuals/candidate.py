"""Compare a line from the request with the least-squares line."""

import math

import numpy as np
from msgspec import Struct

from fitline.analyses.inputs.analysis_input import AnalysisInput
from fitline.numerics.rational import Rational, Rounder
from fitline.regression.centered_polynomial import compute_residuals


class Candidate(Struct, frozen=True):
    """The residuals of the candidate line. `excess_sse` is its SSE minus the least-squares SSE."""

    sse: float | None
    sum_of_residuals: float | None
    sum_of_absolute_residuals: float | None
    excess_sse: float | None
    through_mean_point: bool


def score_candidate(
    inputs: AnalysisInput, slope: Rational, intercept: Rational, rounder: Rounder
) -> Candidate:
    regression, frame = inputs.fitted.regression, inputs.transformed_frame
    # With mean residual ē = ȳ − a − b·x̄, SSE = Syy − 2b·Sxy + b²·Sxx + Σw·ē².
    mean_residual = regression.mean_y - intercept - slope * regression.mean_x
    sse = regression.syy - 2 * slope * regression.sxy + slope**2 * regression.sxx
    sse += regression.total_weight * mean_residual**2
    with np.errstate(over="ignore"):
        magnitudes = np.abs(compute_residuals(frame, (intercept, slope)))
        weighted = magnitudes if frame.weights is None else magnitudes * frame.weights
        absolute_sum = float(np.sum(weighted)) if sse else 0.0
    rounder.out_of_range |= math.isinf(absolute_sum)
    return Candidate(
        sse=rounder.round(sse),
        sum_of_residuals=rounder.round(regression.total_weight * mean_residual),
        sum_of_absolute_residuals=absolute_sum if math.isfinite(absolute_sum) else None,
        excess_sse=rounder.round(sse - regression.fit.sse),
        through_mean_point=not mean_residual,
    )
