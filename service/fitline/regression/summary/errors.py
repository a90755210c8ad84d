"""Exceptions for summary statistics. `analyses.reporting.summary_errors` converts them to `FitlineError`."""

from collections.abc import Mapping
from dataclasses import dataclass

from fitline.regression.summary.definitions import SpreadName


class SummaryError(Exception):
    pass


@dataclass
class OutOfBoundsError(SummaryError):
    """An input is outside its bounds by more than its rounding tolerance."""

    name: str
    value: float


@dataclass
class UndefinedStatisticError(SummaryError):
    """The input `name` is undefined, because the other inputs make x or y constant."""

    name: str


@dataclass
class InconsistentStatisticsError(SummaryError):
    """No data has all of `inputs`, to within their rounding."""

    inputs: Mapping[str, float]
    spread: SpreadName | None


class SignConflictError(InconsistentStatisticsError):
    """`inputs` imply different signs for statistics that share the sign of r."""


class InsufficientSummaryError(SummaryError):
    """The summary lacks the sums that adding a point updates."""
