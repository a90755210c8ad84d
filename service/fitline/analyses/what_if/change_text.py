"""Say how one statistic changed, with enough digits to show it."""

from fitline.formatting import DEFAULT_DIGITS, count_correlation_digits, format_number, format_range
from fitline.formula.model_spec import ModelSpec
from fitline.numerics.rational import Rational, is_defined
from fitline.regression.what_if.changes import has_correlation_changed


def describe_correlation(name: str, old: Rational, new: Rational, model: ModelSpec) -> str:
    has_changed = has_correlation_changed(old, new, model)
    return describe_change(name, old, new, has_changed, max(map(count_correlation_digits, (old, new))))


def describe_change(
    name: str, old: Rational, new: Rational, has_changed: bool, digits: int = DEFAULT_DIGITS
) -> str:
    if not is_defined(new):
        return f"{name} is not determined"
    if not is_defined(old):
        return f"{name} is now {format_number(new, digits)}"
    if has_changed:
        return f"{name} goes {format_range(old, new, digits)}"
    return f"{name} stays {format_number(old, digits)}"
