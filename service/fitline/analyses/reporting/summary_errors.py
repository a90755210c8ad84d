"""Convert the exceptions of `regression.summary` to errors for the client."""

from collections.abc import Mapping

from fitline.errors import FitlineError
from fitline.formatting import format_input, format_list, format_number
from fitline.numerics.rational import is_defined, sign, to_rational
from fitline.regression.summary.deduction import Deduction
from fitline.regression.summary.definitions import INTEGER_NAMES, SIGNED_NAMES, SpreadName, get_bounds
from fitline.regression.summary.errors import (
    InconsistentStatisticsError,
    OutOfBoundsError,
    SignConflictError,
    SummaryError,
    UndefinedStatisticError,
)
from fitline.regression.summary.statistics import find_bound_violation

_DIGITS = 6
_SIGN_CONFLICT = ": the slopes, r and the covariance must have the same sign"


def build_summary_error(error: SummaryError) -> FitlineError:
    match error:
        case OutOfBoundsError("n", n):
            detail = f"`n` is {format_input(n)}, and a line needs at least 2 points."
            return FitlineError("too_few_points", detail, "n")
        case OutOfBoundsError(name, value):
            detail = f"{_format_statistic(name, value)} is out of range: it {_describe_bounds(name)}."
            return FitlineError("invalid_input", detail, name)
        case UndefinedStatisticError(name):
            detail = f"The other statistics make x or y constant, so `{name}` is undefined. Check them."
            return FitlineError("inconsistent_facts", detail, name)
        case InconsistentStatisticsError(inputs, spread):
            is_sign_conflict = isinstance(error, SignConflictError)
            cause = _SIGN_CONFLICT if is_sign_conflict else _describe_conflict(inputs, spread)
            statistics = format_list([_format_statistic(name, value) for name, value in inputs.items()])
            detail = f"No data has {statistics}{cause}. Check these statistics, or omit one."
            return FitlineError("inconsistent_facts", detail, errors={name: [detail] for name in inputs})
    return FitlineError(
        "needs_points",
        "Adding a point requires `n`, `mean_x`, `mean_y`, `sxx` and `sxy`, and `summary` does not determine "
        "them all. Add them, or send `x` and `y` instead of `summary`.",
    )


def _describe_conflict(inputs: Mapping[str, float], spread: SpreadName | None) -> str:
    """Return a clause that starts with a colon, or "" if exact deduction shows no cause."""
    if len({sign(value) for name, value in inputs.items() if name in SIGNED_NAMES}) > 1:
        return _SIGN_CONFLICT
    if inputs.get("n") == 2 and inputs.keys() & {"r", "r_squared"}:
        return ": two points always lie on their line, so r is 1 or −1"
    deduction, cause = Deduction(spread), ""
    for name, value in inputs.items():
        if is_defined(deduction[name]):
            cause = f": the others imply `{name}` = {format_number(deduction[name], _DIGITS, [value])}"
        deduction.add_value(name, to_rational(value))
    if violation := find_bound_violation(deduction):
        name, nearest = violation
        has_two_points = name == "r_squared" and 0 <= deduction[name] < 1
        constraint = "must be 1 for two points" if has_two_points else _describe_bounds(name)
        implied = format_number(deduction.values[name], _DIGITS, [nearest])
        return f": they imply `{name}` = {implied}, but it {constraint}"
    if not cause and is_defined(divisor := deduction["divisor"]):
        implied = format_number(divisor, _DIGITS, [round(divisor)])
        return f": they imply a variance divisor of {implied}, which is neither n nor n − 1"
    return cause


def _format_statistic(name: str, value: float) -> str:
    return f"`{name}` = {format_input(value)}"


def _describe_bounds(name: str) -> str:
    low, high = get_bounds(name)
    if name in INTEGER_NAMES:
        return f"must be an integer of at least {low}"
    return f"must be between {low} and {high}" if high == 1 else "must not be negative"
