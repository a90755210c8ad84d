"""Convert a budget overrun to the `too_costly` error."""

from fitline.errors import FitlineError
from fitline.formatting import format_input, format_number
from fitline.numerics.budget import BudgetExceededError, Computation

_NARROWER_RANGE = "values that span fewer orders of magnitude"
_HINTS = {
    Computation.CROSS_PRODUCTS: (
        f"Use fewer rows (see `last`), a lower degree, fewer columns, or {_NARROWER_RANGE}."
    ),
    Computation.LEAST_SQUARES: f"Use a lower degree, fewer columns, or {_NARROWER_RANGE}.",
    Computation.ROBUST_COVARIANCE: "Use a lower degree, or omit `robust`.",
    Computation.ANCOVA: f"Use fewer groups, a lower degree, or {_NARROWER_RANGE}.",
    Computation.INFLUENCE: f"Use fewer rows (see `last`), a lower degree, or {_NARROWER_RANGE}.",
    Computation.TRENDS: f"Use fewer rows (see `last`), fewer lines, or {_NARROWER_RANGE}.",
    Computation.THEIL_SEN: "Use fewer rows (see `last` and `window`), or `method=least_squares`.",
    Computation.WHAT_IF: "Use fewer rows or steps, or fewer steps with `where`.",
    Computation.SUMMARY_DEDUCTION: (
        "Send fewer summaries in one batch, or only `n`, `mean_x`, `mean_y`, `sxx`, `sxy` and `syy`."
    ),
}


def build_too_costly_error(error: BudgetExceededError) -> FitlineError:
    estimate = format_number(error.estimated_seconds, 3, distinct_from=[error.limit_seconds])
    hint = _HINTS[error.hint] if isinstance(error.hint, Computation) else error.hint
    return FitlineError(
        "too_costly",
        f"Estimated computation time {estimate} s exceeds `FITLINE_MAX_WORK_SECONDS` "
        f"({format_input(error.limit_seconds)}). {hint}",
    )
