"""`python -m benchmarks.digits DIRECTORY`: correct digits on NIST's sets, beside R and statsmodels.

docs/statistics.md describes the directory. R must be installed.
"""

import json
import math
import subprocess
import sys
import tempfile
import warnings
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
from statsmodels.regression.linear_model import OLS

from benchmarks.harness import print_header, print_row
from fitline.app import create_app
from fitline.settings import Settings

CERTIFIED_DIGITS = 15
# Coefficients, and their standard errors. NaN where a program gives none.
type Estimates = tuple[list[float], list[float]]

_R_PROGRAM = """
data <- read.table(file("stdin"))
fit <- lm(as.formula(commandArgs(TRUE)[1]), data)
cat(sprintf("%.17g", c(coef(fit), sqrt(diag(vcov(fit))))))
"""


def fit_with_fitline(nist: dict[str, Any]) -> Estimates:
    if "columns" in nist:
        columns, right_side = nist["columns"], "."
    else:
        columns, right_side = {"x": nist["x"]}, " + ".join(f"I(x^{k})" for k in range(1, nist["degree"] + 1))
    body = {"columns": columns | {"y": nist["y"]}, "formula": f"y ~ {int(nist['intercept'])} + {right_side}"}
    with tempfile.TemporaryDirectory() as directory:
        client = create_app(Settings(data_dir=directory)).test_client()
        terms = client.post("/significance", json=body).get_json()["terms"]
    return [term["estimate"] for term in terms], [term["std_error"] for term in terms]


def fit_with_r(nist: dict[str, Any]) -> Estimates:
    columns = [nist["y"], *(nist["columns"].values() if "columns" in nist else [nist["x"]])]
    terms = "." if "columns" in nist else f"poly(V2, {nist['degree']}, raw=TRUE)"
    command = [
        "Rscript",
        "-e",
        _R_PROGRAM.strip().replace("\n", "; "),
        f"V1 ~ {terms} + {int(nist['intercept'])}",
    ]
    table = "".join(" ".join(map(repr, row)) + "\n" for row in zip(*columns, strict=True))
    output = subprocess.run(command, input=table, capture_output=True, text=True, check=True).stdout
    values = [math.nan if word == "NA" else float(word) for word in output.split()]
    return values[: len(values) // 2], values[len(values) // 2 :]


def fit_with_statsmodels(nist: dict[str, Any], method: str = "pinv") -> Estimates:
    if "columns" in nist:
        design = np.column_stack([np.ones(len(nist["y"])), *nist["columns"].values()])
    else:
        design = np.vander(np.array(nist["x"], float), nist["degree"] + 1, increasing=True)
    fit = OLS(np.array(nist["y"], float), design[:, not nist["intercept"] :]).fit(method=method)
    return fit.params.tolist(), fit.bse.tolist()


def count_correct_digits(value: float, certified: str) -> int:
    """Counts digits correct to half a unit, allowing for the double's own rounding. For 0, decimal places."""
    if not math.isfinite(value):
        return 0
    expected = Decimal(certified)
    error = abs(Decimal(value) - expected) - Decimal(math.ulp(value)) / 2
    leading_exponent = expected.adjusted() if expected else -1
    return sum(error <= Decimal(5).scaleb(leading_exponent - d) for d in range(1, CERTIFIED_DIGITS + 1))


def main(directory: Path) -> None:
    warnings.simplefilter("ignore")
    programs = {
        "Fitline": fit_with_fitline,
        "R `lm`": fit_with_r,
        "statsmodels": fit_with_statsmodels,
        'statsmodels, `method="qr"`': lambda nist: fit_with_statsmodels(nist, "qr"),
    }
    print_header("Set", *programs)
    for path in sorted(directory.glob("*.json")):
        nist = json.loads(path.read_text())
        expected_values = nist["certified"]["coefficients"], nist["certified"]["standard_errors"]
        cells = (
            " / ".join(
                str(min(count_correct_digits(*pair) for pair in zip(values, certified, strict=True)))
                for values, certified in zip(program(nist), expected_values, strict=True)
            )
            for program in programs.values()
        )
        print_row(nist["name"], *cells)


if __name__ == "__main__":
    if len(sys.argv) != 2 or not any(Path(sys.argv[1]).glob("*.json")):
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
