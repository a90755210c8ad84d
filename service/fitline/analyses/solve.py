"""`POST /solve`: derive every statistic that a partial summary determines, with the steps."""

import re
from collections.abc import Mapping

from msgspec import Struct, defstruct

from fitline.analyses.reporting.budget_errors import build_too_costly_error
from fitline.analyses.reporting.notes import OUT_OF_RANGE
from fitline.analyses.reporting.summary_errors import build_summary_error
from fitline.errors import FitlineError
from fitline.formatting import format_input, format_list, format_names, format_number
from fitline.notes import Note
from fitline.numerics.budget import Budget, BudgetExceededError
from fitline.numerics.rational import Rounder, is_defined, to_rational
from fitline.regression.summary.deduction import Deduction, Derivation, Rule
from fitline.regression.summary.definitions import STATISTIC_NAMES, STATISTICS, SpreadName
from fitline.regression.summary.errors import SummaryError
from fitline.regression.summary.feasibility import COMPUTED_RELATIVE_ERROR
from fitline.regression.summary.relations import NAME_PATTERN
from fitline.regression.summary.statistics import SummaryStatistics, reconcile_statistics

_STEP_DIGITS = 6
_RULE_TEXTS = {
    Rule.ZERO_CORRELATION: "Since x and y are uncorrelated",
    Rule.TWO_POINTS: "Since a line fits two points exactly",
    Rule.CLAMPED_TO_BOUNDS: "Allowing for the rounding of the inputs",
}
_SPREAD_UNKNOWN = Note(
    "spread_unknown",
    "`spread` would determine more statistics. Set it to `population` if the variances, standard deviations "
    "and covariance divide by n, or to `sample` if they divide by n − 1.",
)


class SummaryOptions(Struct, frozen=True):
    """`values` has the statistics of the request, by name."""

    values: Mapping[str, float]
    spread: SpreadName | None = None


class SolvedStep(Struct, frozen=True):
    """The derivation of one statistic. `formula` is null if it follows from a rule that `text` states."""

    fact: str
    value: float | None
    formula: str | None
    text: str


Solved = defstruct(
    "Solved",
    [
        *((name, (int if name == "n" else float) | None) for name in STATISTICS),
        ("spread", SpreadName | None),
        ("steps", list[SolvedStep]),
        ("notes", list[Note]),
    ],
    namespace={"__doc__": "Each statistic as sent, as derived from the others, or null if undetermined."},
    module=__name__,
    frozen=True,
)


def derive_statistics(options: SummaryOptions, budget: Budget) -> Struct:
    """Return a `Solved`."""
    statistics = reconcile_summary(options, budget)
    deduction, rounder = statistics.deduction, Rounder()
    values = {name: rounder.round(deduction[name]) for name in STATISTICS} | dict(statistics.input_values)
    values["n"] = int(deduction["n"]) if values["n"] else None
    notes = build_rounding_notes(statistics)
    # Assume a divisor, to find out whether `spread` would determine more.
    if not deduction.spread and Deduction("population", deduction.values).derivations:
        notes.append(_SPREAD_UNKNOWN)
    if rounder.out_of_range:
        notes.append(OUT_OF_RANGE)
    notes += _build_null_notes(deduction)
    return Solved(**values, spread=deduction.spread, steps=_build_steps(statistics), notes=notes)


def reconcile_summary(options: SummaryOptions, budget: Budget) -> SummaryStatistics:
    """Call `reconcile_statistics`, and convert its exceptions to `FitlineError`."""
    if not options.values:
        detail = "The summary has no statistics. Send at least one, such as `slope` or `intercept`."
        raise FitlineError("invalid_input", detail)
    try:
        return reconcile_statistics(options.values, options.spread, budget)
    except SummaryError as error:
        raise build_summary_error(error) from None
    except BudgetExceededError as error:
        raise build_too_costly_error(error) from None


def build_rounding_notes(statistics: SummaryStatistics) -> list[Note]:
    """Report the inputs that were overridden by more than floating-point error."""
    values, inputs = statistics.deduction.values, statistics.input_values
    changes = [
        f"`{name}` = {format_number(values[name], _STEP_DIGITS, [inputs[name]])} "
        f"instead of {format_input(inputs[name])}"
        for name in statistics.overridden_names
        if abs(values[name] - to_rational(inputs[name])) > COMPUTED_RELATIVE_ERROR * abs(values[name])
    ]
    message = f"The statistics agree only to within their rounding. The results use {format_list(changes)}."
    return [Note("rounded_facts", message)] if changes else []


def _build_null_notes(deduction: Deduction) -> list[Note]:
    """Explain the statistics that are undefined or undetermined."""
    notes = []
    if undefined_names := list(dict.fromkeys(deduction.undefined_names)):
        axis = "x" if "slope" in undefined_names else "y"
        message = f"{axis} is constant, so {format_names(undefined_names)} are undefined."
        notes.append(Note(f"constant_{axis}", message))
    if "r_squared" in deduction.values and not is_defined(deduction.correlation_sign):
        notes.append(Note("sign_unknown", "R² determines |r|, but no input determines the sign of r."))
    known_names = {*deduction.values, *undefined_names}
    if missing_names := [name for name in STATISTIC_NAMES if name not in known_names]:
        notes.append(Note("partial_summary", f"The inputs do not determine {format_names(missing_names)}."))
    return notes


def _build_steps(statistics: SummaryStatistics) -> list[SolvedStep]:
    deduction = statistics.deduction
    clamped = [Derivation(name, Rule.CLAMPED_TO_BOUNDS) for name in statistics.clamped_values]
    return [
        _build_step(derivation, deduction)
        for derivation in clamped + deduction.derivations
        if derivation.name not in statistics.input_values and derivation.name not in deduction.undefined_names
    ]


def _build_step(derivation: Derivation, deduction: Deduction) -> SolvedStep:
    name, source = derivation.name, derivation.source
    value, names = deduction.values[name], list(deduction.values)
    result = f"{name} = {format_number(value, _STEP_DIGITS)}"
    if name == "divisor":
        result += ", which is n or n − 1"
    if isinstance(source, Rule):
        return SolvedStep(name, Rounder().round(value), None, f"{_RULE_TEXTS[source]}, {result}.")

    def format_operand(match: re.Match[str]) -> str:
        if match[0] not in names[: names.index(name)]:
            return match[0]
        text = format_number(deduction.values[match[0]], _STEP_DIGITS)
        return f"({text})" if "-" in text or "e" in text else text

    text = f"{source.text} becomes {NAME_PATTERN.sub(format_operand, source.text)}, so {result}."
    return SolvedStep(name, Rounder().round(value), source.text, text)
