"""The variance of a new observation, for prediction and calibration intervals."""

from fitline.analyses.inputs.analysis_input import AnalysisInput
from fitline.numerics.rational import ONE, UNDEFINED, ZERO, Rational, to_rational


def is_weight_missing(inputs: AnalysisInput, at_weight: float | None) -> bool:
    """`weights` have an arbitrary scale, so no default for `at_weight` is valid."""
    return inputs.roles.weights is not None and at_weight is None


def get_variance_coefficients(
    inputs: AnalysisInput, at_weight: float | None
) -> tuple[Rational, Rational, Rational]:
    """Return 1/w of a new observation, as coefficients on 1, x and x². UNDEFINED without a weight."""
    if at_weight is not None:
        return ONE / to_rational(at_weight), ZERO, ZERO
    if is_weight_missing(inputs, at_weight):
        return UNDEFINED, ZERO, ZERO
    match inputs.model.weighting:
        case "inverse_x":
            return ZERO, ONE, ZERO
        case "inverse_x_squared":
            return ZERO, ZERO, ONE
    return ONE, ZERO, ZERO
