"""`kind=coefficients` and `kind=added_variable`."""

import numpy as np

from fitline.analyses.diagnostics.checks import COST_HINT, ModelChecker
from fitline.analyses.inputs.analysis_input import AnalysisInput
from fitline.analyses.reporting.terms import Term, build_coefficient_table
from fitline.errors import FitlineError
from fitline.formatting import format_names
from fitline.formula.contrasts import list_coefficient_names, list_term_columns
from fitline.formula.model_spec import ModelSpec
from fitline.numerics.design_values import evaluate_combination
from fitline.numerics.rational import UNDEFINED, Rounder, to_float, to_rational
from fitline.plots import coefficient_chart, formula_charts
from fitline.plots.chart import Chart
from fitline.plots.plot_data import PlotData
from fitline.tables.cell_formatting import format_excerpt
from fitline.tables.names import NameIndex

# The measured cost of evaluating one term in one row.
_TERM_SECONDS = 5e-8


def compute_coefficients(inputs: AnalysisInput, confidence: float) -> list[Term]:
    """Return the rows of `significance`'s table, without its other tests."""
    model, names = inputs.model, list_coefficient_names(inputs.model)
    inflations, level = [UNDEFINED] * len(names), to_rational(confidence)
    terms = build_coefficient_table(inputs.fitted.fit, names, inflations, model.intercept, level, Rounder())
    return terms[model.first_reported_column :]


def build_coefficient_chart(data: PlotData, terms: list[Term], confidence: float, max_rows: int) -> Chart:
    """`terms` are as in `significance`. The intercept would set the scale, so it is drawn only if alone."""
    model, rows = data.regression.model, []
    names = list_coefficient_names(model)
    for index in range(bool(model.terms), len(names)):
        term = terms[index - model.first_reported_column]
        numbers = np.array([term.estimate, *(term.confidence_interval or (None, None)), term.t], float)
        estimate, low, high, t = numbers.tolist()
        is_aliased = index in data.regression.fit.aliases
        rows.append(coefficient_chart.CoefficientRow(names[index], estimate, low, high, t, is_aliased))
    return coefficient_chart.build_coefficient_chart(data, rows, confidence, max_rows)


def build_added_variable_chart(checker: ModelChecker, data: PlotData, term: str) -> Chart:
    """With V = (XᵀWX)⁻¹, column j has residuals u = X·V[j] / V[j][j] on the others, and y has e + bⱼ·u."""
    inputs, fit = checker.inputs, data.regression.fit
    index = _find_coefficient(inputs.model, term)
    name, covariances = list_coefficient_names(inputs.model)[index], fit.unscaled_covariance[index]
    if index in fit.aliases:
        detail = f"`term`: `{name}` is aliased, so nothing of it remains beside the other terms."
        raise FitlineError("invalid_input", f"{detail} Choose another.", "term")
    inputs.context.budget.spend(len(inputs.frame) * len(inputs.model.terms) * _TERM_SECONDS, COST_HINT)
    x = evaluate_combination(inputs.design, [value / covariances[index] for value in covariances])
    slope = to_float(fit.coefficients[index])
    with np.errstate(all="ignore"):
        y = inputs.influence.residual + slope * x
    return formula_charts.build_added_variable_chart(data, name, x, y, slope, checker.flags)


def _find_coefficient(model: ModelSpec, term: str) -> int:
    """`term` names a coefficient, or a term that has only one. As for columns, an exact match comes first."""
    names = list_coefficient_names(model)
    candidates = dict(zip(model.term_labels, list_term_columns(model), strict=True))
    candidates |= {name: [index] for index, name in enumerate(names) if index}
    labels = list(candidates)
    matches = [labels[index] for index in NameIndex(labels).find_indexes(term)]
    indices = [index for label in matches for index in candidates[label]]
    if len(indices) == 1:
        return indices[0]
    problem = "has several coefficients" if indices else "is not a coefficient of the model"
    choices = format_names([names[index] for index in indices] or names[1:]) or "none"
    detail = f"`term`: `{format_excerpt(term)}` {problem}. The choices are {choices}."
    raise FitlineError("invalid_input", detail, "term")
