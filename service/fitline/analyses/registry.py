"""The one list of analyses."""

from typing import Any

from fitline.analyses import (
    calibration,
    check,
    controlled_fit,
    explanation,
    fit,
    groups,
    plot,
    predictions,
    significance,
)
from fitline.analyses.analysis import Analysis
from fitline.analyses.diagnostics import analysis as diagnostics
from fitline.analyses.report import analysis as report
from fitline.analyses.residuals import analysis as residuals
from fitline.analyses.trends import crossing, rolling, series
from fitline.analyses.what_if import analysis as what_if

ANALYSES: list[Analysis[Any]] = [
    fit.ANALYSIS,
    predictions.ANALYSIS,
    residuals.ANALYSIS,
    significance.ANALYSIS,
    what_if.ANALYSIS,
    diagnostics.ANALYSIS,
    groups.ANALYSIS,
    controlled_fit.ANALYSIS,
    calibration.ANALYSIS,
    crossing.ANALYSIS,
    series.ANALYSIS,
    rolling.ANALYSIS,
    plot.ANALYSIS,
    report.ANALYSIS,
    explanation.ANALYSIS,
    check.ANALYSIS,
]
