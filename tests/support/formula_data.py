"""Random columns of several kinds, for tests of formulas against statsmodels."""

import numpy as np
import pandas as pd
lazy from statsmodels.formula.api import wls


def generate_columns(row_count, seed=0):
    """`y` is linear in `a`, `b` and the factor `g`, with normal errors of σ = 1."""
    rng = np.random.default_rng(seed)
    a, b = rng.uniform(1, 10, row_count).round(2), rng.integers(1, 5, row_count).astype(float)
    codes = rng.permutation(np.arange(row_count) % 3)
    y = (20 + 2 * a - b + 3 * codes + rng.normal(size=row_count)).round(2)
    weights = rng.uniform(0.5, 2, row_count).round(1)
    return pd.DataFrame({"y": y, "a": a, "b": b, "g": np.array(list("pqr"))[codes], "w": weights})


def build_body(columns, formula, **options):
    return {"columns": columns.to_dict("list"), "formula": formula, **options}


def fit_oracle(columns, formula, weights=None):
    """`formula` is in Fitline's notation."""
    formula = formula.replace("^", "**").replace("log(", "np.log(").replace("sqrt(", "np.sqrt(")
    return wls(formula, columns, weights=columns[weights] if weights else np.ones(len(columns))).fit()
