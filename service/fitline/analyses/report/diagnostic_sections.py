"""The sections of a report that come from `residuals` and `diagnostics`."""

import numpy as np
from msgspec.structs import asdict

from fitline.analyses.diagnostics.analysis import Diagnostics
from fitline.analyses.diagnostics.checks import DEFAULT_ALPHA
from fitline.analyses.diagnostics.findings import FINDING_CODES
from fitline.analyses.diagnostics.unusual_rows import Reason
from fitline.analyses.inputs.analysis_input import AnalysisInput
from fitline.analyses.paging.rows import build_rows
from fitline.analyses.report.blocks import Block, BulletList, Paragraph, Section, Table, TableColumn
from fitline.analyses.report.columns import build_number_column, build_p_value_column
from fitline.analyses.residuals.analysis import Residual, list_row_columns

_QUANTILES = {"Min": 0, "1Q": 0.25, "Median": 0.5, "3Q": 0.75, "Max": 1}
_REASON_LABELS: dict[Reason, str] = {"outlier": "outlier", "influential_point": "influential"}
# The assumption that each test checks, and the test's name.
_TEST_LABELS = {
    "curvature": ("No curvature", "Added-term F"),
    "lack_of_fit": ("No lack of fit", "Pure-error F"),
    "breusch_pagan": ("Equal variance", "Breusch–Pagan"),
    "shapiro_wilk": ("Normal errors", "Shapiro–Wilk"),
    "durbin_watson": ("Independent errors", "Durbin–Watson"),
}


def build_residual_section(inputs: AnalysisInput) -> Section:
    """The quartiles that R's `summary` prints, on the scale of the fit."""
    residuals, weights = inputs.influence.residual, inputs.transformed_frame.weights
    with np.errstate(all="ignore"):
        residuals = residuals if weights is None else residuals * np.sqrt(weights)
        quantiles = np.quantile(residuals, list(_QUANTILES.values())).tolist()
    cells = build_number_column("", quantiles).cells
    columns = [TableColumn(header, [cell]) for header, cell in zip(_QUANTILES, cells, strict=True)]
    return Section("Residuals" if weights is None else "Weighted residuals", [Table(columns)])


def build_unusual_row_section(inputs: AnalysisInput, diagnostics: Diagnostics) -> Section:
    if not (unusual_rows := diagnostics.unusual_rows):
        return Section("Unusual rows", [Paragraph("No row was flagged as an outlier or as influential.")])
    indices = inputs.frame.rows.searchsorted([unusual.row for unusual in unusual_rows])
    rows = build_rows(Residual, [column[indices] for column in list_row_columns(inputs)])
    reasons = [", ".join(_REASON_LABELS[reason] for reason in unusual.reasons) for unusual in unusual_rows]
    columns = [
        build_number_column("Row", (row.row for row in rows), 0),
        build_number_column("Observed", (row.y for row in rows)),
        build_number_column("Fitted", (row.predicted for row in rows)),
        build_number_column("Residual", (row.residual for row in rows)),
        build_number_column("Std. Resid.", (row.standardized for row in rows), 2),
        build_number_column("Leverage", (row.leverage for row in rows), 3),
        build_number_column("Cook's D", (row.cooks_distance for row in rows), 3),
        TableColumn("Flag", reasons, is_numeric=False),
    ]
    return Section("Unusual rows", [Table(columns)])


def build_diagnostic_section(diagnostics: Diagnostics) -> Section:
    blocks: list[Block] = []
    outcomes = asdict(diagnostics.tests)
    if tests := [(*labels, outcomes[name]) for name, labels in _TEST_LABELS.items() if outcomes[name]]:
        assumptions, names, results = zip(*tests, strict=True)
        columns = [
            TableColumn("Assumption", list(assumptions), is_numeric=False),
            TableColumn("Test", list(names), is_numeric=False),
            build_number_column("Statistic", (result.statistic for result in results), 3),
            build_p_value_column("p-value", (result.p_value for result in results), DEFAULT_ALPHA),
        ]
        blocks += [
            Table(columns),
            Paragraph(f"A p-value below {DEFAULT_ALPHA} puts the assumption in doubt."),
        ]
    if findings := [note.message for note in diagnostics.notes if note.code in FINDING_CODES]:
        blocks.append(BulletList(findings))
    else:
        blocks.append(Paragraph("These checks found no problem." if tests else "No test could be run."))
    return Section("Diagnostics", blocks)
