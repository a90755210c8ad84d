"""Describe what a step does to a model of several terms. Each claim is either measured or always true."""

from collections import Counter

from fitline.analyses.what_if.change_text import describe_change, describe_correlation
from fitline.formula.contrasts import list_coefficient_names
from fitline.formula.model_spec import ModelSpec
from fitline.formula.variables import ModelTerm, ModelVariable
from fitline.numerics.rational import is_defined
from fitline.regression.linear_regression import Regression
from fitline.regression.what_if.changes import has_value_changed
from fitline.regression.what_if.steps import Step

_MAX_LISTED_COEFFICIENTS = 4


def describe_model_effect(step: Step, action: str, old: Regression, new: Regression) -> str:
    r_squared = describe_correlation("R²", old.fit.r_squared, new.fit.r_squared, old.model)
    explanation = _explain_step(step, old.model) or "means refitting the model"
    return f"{action} {explanation}. {_describe_coefficients(old, new)}, and {r_squared}."


def _explain_step(step: Step, model: ModelSpec) -> str | None:
    """Explain a change to the whole of a column that the model uses in one form."""
    if len(step.indexes) != 1 or step.rows is not None or model.weighting:
        return None
    (index,) = step.indexes
    variable, is_response = (*model.predictors, model.response)[index], index == len(model.predictors)
    if not variable.transform:
        return (_explain_response if is_response else _explain_predictor)(step, variable, model)
    is_additive = variable.power == 1 if is_response else _list_terms(model, variable) == [(variable,)]
    if step.op == "rescale" and variable.transform in ("log", "log10") and model.intercept and is_additive:
        return "adds a constant to its logarithm, which the intercept absorbs, so the residuals are unchanged"
    return None


def _list_terms(model: ModelSpec, predictor: ModelVariable) -> list[ModelTerm]:
    return [term for term in model.terms if any(variable.base == predictor for variable in term)]


def _explain_response(step: Step, response: ModelVariable, model: ModelSpec) -> str | None:
    if response.power != 1:
        return None
    if step.op == "rescale":
        return "changes its unit, which multiplies every coefficient and residual by that factor"
    return (
        "adds that amount to every fitted value, so the residuals are unchanged" if model.intercept else None
    )


def _explain_predictor(step: Step, predictor: ModelVariable, model: ModelSpec) -> str | None:
    if step.op == "rescale":
        return "changes its unit, which rescales the coefficients of its terms but not the fitted values"
    terms = _list_terms(model, predictor)
    if model.intercept and terms == [(predictor,)]:
        return "moves its zero, which the intercept absorbs, so the fitted values are unchanged"
    if all(_has_lower_term(term, predictor, model) for term in terms):
        return "moves its zero, which the lower-order terms absorb, so the fitted values are unchanged"
    return None


def _has_lower_term(term: ModelTerm, predictor: ModelVariable, model: ModelSpec) -> bool:
    """Whether the model has `term` with one power of `predictor` less, so that it spans the shifted term."""

    def count_powers(variables: ModelTerm) -> Counter[ModelVariable]:
        return Counter(variable.base for variable in variables for _ in range(variable.power))

    lower = count_powers(term) - Counter([predictor])
    return any(count_powers(other) == lower for other in model.terms) if lower else model.intercept


def _describe_coefficients(old: Regression, new: Regression) -> str:
    """Coefficients are matched by name, since a step can remove the last row of a level."""
    old_indexes, new_indexes = (
        {name: index for index, name in enumerate(list_coefficient_names(regression.model))}
        for regression in (old, new)
    )
    old_values, new_values, changes = old.coefficients, new.coefficients, []
    for name, index in old_indexes.items():
        subject = f"the coefficient of `{name}`" if index else "the intercept"
        if (new_index := new_indexes.get(name)) is None:
            changes.append(f"the model no longer has `{name}`")
            continue
        before, after = old_values[index], new_values[new_index]
        if is_defined(before) != is_defined(after) or has_value_changed(old, index, after):
            changes.append(describe_change(subject, before, after, has_changed=True))
    changes += [f"the model gains `{name}`" for name in new_indexes if name not in old_indexes]
    if not changes:
        return "No coefficient changes"
    text = ", ".join(changes[:_MAX_LISTED_COEFFICIENTS])
    if (more := len(changes) - _MAX_LISTED_COEFFICIENTS) > 0:
        text += f", {more:,} more {'coefficient changes' if more == 1 else 'coefficients change'}"
    return text[0].upper() + text[1:]
