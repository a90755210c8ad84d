"""The transforms of a variable, which are computed in floating point, and their inverses."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from fitline.formula.model_spec import ModelSpec
from fitline.formula.variables import Transform
from fitline.numerics.decimals import FloatArray


class TransformDefinition(Struct, frozen=True):
    apply: Callable[[FloatArray], FloatArray]
    invert: Callable[[FloatArray], FloatArray]
    # What a value must be, for an error message.
    requirement: str


TRANSFORMS: dict[Transform, TransformDefinition] = {
    "log": TransformDefinition(np.log, np.exp, "must be above 0"),
    "log10": TransformDefinition(np.log10, lambda values: 10.0**values, "must be above 0"),
    "sqrt": TransformDefinition(
        np.sqrt, lambda roots: np.where(roots < 0, np.nan, roots**2), "must be 0 or more"
    ),
    "reciprocal": TransformDefinition(np.reciprocal, np.reciprocal, "must have a finite reciprocal"),
}


def apply_transform(transform: Transform, values: FloatArray) -> FloatArray:
    """The result is not finite where a value is outside the transform's domain."""
    with np.errstate(all="ignore"):
        return TRANSFORMS[transform].apply(values)


def invert_response(model: ModelSpec, values: FloatArray) -> FloatArray:
    """Map fitted values to the data's scale: NaN where there is none. An even root is the positive one."""
    response = model.response
    with np.errstate(all="ignore"):
        if response.power > 1:
            roots = np.copysign(np.abs(values) ** (1 / response.power), values)
            values = roots if response.power % 2 else np.where(values < 0, np.nan, roots)
        return TRANSFORMS[response.transform].invert(values) if response.transform else values
