"""The analyses of a saved model. Each is the usual one, after the checks that its schema does for data."""

import dataclasses
from typing import Any

from msgspec import Struct

from fitline.analyses import fit, predictions, significance
from fitline.analyses.analysis import Analysis
from fitline.analyses.inputs.frozen_input import FrozenInput
from fitline.analyses.predictions import PredictionOptions
from fitline.analyses.trends import crossing
from fitline.errors import FitlineError

MODEL_ANALYSES: tuple[Analysis[Any], ...] = (
    fit.ANALYSIS,
    significance.ANALYSIS,
    predictions.ANALYSIS,
    crossing.ANALYSIS,
)


def run_model_analysis(analysis: Analysis[Any], inputs: FrozenInput, options: Any) -> Struct:
    model = inputs.model
    if analysis is crossing.ANALYSIS and not (inputs.fitted.is_simple and model.degree == 1):
        detail = "`crossing` requires a linear, logarithmic, exponential or power model in one x"
        raise FitlineError("invalid_input", f"{detail}; got `{model.formula}`.")
    if isinstance(options, PredictionOptions) and model.weighting:
        if options.predict == "x":
            detail = f"`predict=x` requires a model without `weighting`; got `{model.weighting}`."
            raise FitlineError("invalid_input", detail, "predict")
        options = dataclasses.replace(options, weighting=model.weighting)
    return analysis.run(inputs, options)
