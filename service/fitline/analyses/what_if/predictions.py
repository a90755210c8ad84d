"""The predictions at the same points before and after a what-if's steps."""

import dataclasses
import math
from functools import partial

from msgspec import Struct

from fitline.analyses.inputs.analysis_input import AnalysisInput, compute_max_unscaled_variance
from fitline.analyses.inputs.fitted_model import FittedModel
from fitline.analyses.inputs.points import Point, PointInput, PointParser, PointValue
from fitline.analyses.predictions import Prediction, PredictionOptions, compute_predictions
from fitline.analyses.reporting.notes import build_common_notes
from fitline.analyses.what_if.state import ScenarioState
from fitline.errors import FitlineError
from fitline.formula.design import build_design_matrix
from fitline.notes import Note
from fitline.numerics.rational import IDENTITY, Rational, Rounder, to_float
from fitline.regression.influence import compute_design_influence
from fitline.regression.what_if.row_scenario import RowScenario
from fitline.tables.names import NameIndex

# A date that is further from day 0 is given in days, since ISO 8601 has years of four digits.
_MAX_DATE_DAYS = 500_000


class PredictionChange(Struct, frozen=True):
    """In `after`, `at` is on the scale that the steps leave. `notes` omits those that the fits have."""

    before: list[Prediction]
    after: list[Prediction]
    notes: list[Note]


def compare_predictions(
    inputs: AnalysisInput, state: ScenarioState, fitted: FittedModel, options: PredictionOptions
) -> PredictionChange:
    """`fitted` is the fit of `state`, and `options.at` is on the original scale."""
    rounder = Rounder()
    before, before_notes = compute_predictions(inputs.fitted, inputs, options, rounder)
    parser = PointParser(inputs.fitted, options.conventions)
    points = [_map_point(parser.parse_point(at), state) for at in options.at]
    try:
        mapped = tuple(map(partial(_describe_point, state), options.at, points, strict=True))
        parser = PointParser(fitted, options.conventions)
        for at in mapped:  # a level may be gone, or a value outside the domain of a transform
            parser.parse_point(at)
        compute_max_variance = partial(_compute_max_variance, state, fitted)
        after, after_notes = compute_predictions(
            fitted, inputs, dataclasses.replace(options, at=mapped), rounder, compute_max_variance, points
        )
    except FitlineError as error:
        raise FitlineError(error.code, f"After the steps, {error.detail}", "at") from None
    notes = [note for note in build_common_notes(fitted, rounder) if note.code == "out_of_range"]
    notes += [note for note in before_notes if note in after_notes]
    notes += [Note(n.code, f"Before the steps: {n.message}") for n in before_notes if n not in after_notes]
    notes += [Note(n.code, f"After the steps: {n.message}") for n in after_notes if n not in before_notes]
    return PredictionChange(before, after, notes)


def _map_point(point: Point, state: ScenarioState) -> Point:
    return {
        variable: value if scale_map is IDENTITY else scale_map(value)
        for (variable, value), scale_map in zip(point.items(), state.scale_maps, strict=False)
    }


def _describe_point(state: ScenarioState, at: PointInput, point: Point) -> PointInput:
    """Return `at` with the values that the steps have mapped. A date stays a date where it can."""
    given = at if isinstance(at, dict) else {state.variables[0].name: at}
    names = list(state.predictors_by_name)
    name_index, values = NameIndex(names), dict[str, PointValue](given)
    keys = {names[name_index.find_indexes(key)[0]]: key for key in given}
    for variable, value, scale_map in zip(state.variables, point.values(), state.scale_maps, strict=False):
        if scale_map is IDENTITY:
            continue
        if not math.isfinite(number := to_float(value)):
            detail = "`at` is too large for a double, or the summary does not determine its z-score. Omit it."
            raise FitlineError("invalid_input", detail)
        key = keys[variable.name]
        is_date = isinstance(given[key], str) and variable.origin is not None and abs(number) < _MAX_DATE_DAYS
        values[key] = variable.format_value(number) if is_date else number
    return values if isinstance(at, dict) else values.popitem()[1]


def _compute_max_variance(state: ScenarioState, fitted: FittedModel) -> Rational:
    assert isinstance(state.scenario, RowScenario), "a model of one x needs only its range"
    scenario, model, fit = state.scenario.drop_unused_levels(), fitted.model, fitted.fit
    scenario.spend_pass()
    designs = (build_design_matrix(s.frame.apply_transforms(model), model) for s in scenario.segments)
    return max(
        compute_max_unscaled_variance(design, fit, compute_design_influence(design, fit, scenario.budget))
        for design in designs
    )
