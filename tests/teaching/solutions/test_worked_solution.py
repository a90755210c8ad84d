import re
import shutil
import subprocess
from decimal import Decimal, localcontext
from xml.etree import ElementTree

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from tests.support.clients import assert_problem, assert_success, get_note_codes
from tests.support.requirements import require_program

DATA = {"x": [1, 2, 3, 4, 5], "y": [12, 13, 15, 14, 16]}
NUMBER = r"\d+(?:\.\d+)?"
STATISTICS = {
    "n": 5, "mean_x": 3, "mean_y": 14, "sxx": 10, "sxy": 9, "syy": 10, "slope": 0.9, "intercept": 11.3,
    "r": 0.9, "r_squared": 0.81, "variance_x": 2, "variance_y": 2, "covariance": 1.8, "sum_x": 15,
    "sum_y": 70, "sum_xx": 55, "sum_xy": 219, "sum_yy": 990, "x_on_y_slope": 0.9, "x_on_y_intercept": -9.6,
    "spread": "population",
}  # fmt: skip
SPECIAL_CHARACTER_NAMES = [
    (r"50% of $_{x}^2 & #1 ~\end{document}", '`a` "b" <c> |d| [e] *f* \\input{/x} ^^M'),
    ("Größe (µm, °C) €£¥ łøœ ąðþ Ǆ", "温度 рост 😀 שלום e\u0301\u0302 \u202e\x7f\n\n# h"),
    ("w" * 900, "http://a.example/ www.a.example ![i](j) <script>"),
]


def post_explanation(client, data, **options):
    return assert_success(client.post("/explanation", json=data | options))


def join_step_text(result):
    return " ".join(step["text"] for step in result["steps"])


def find_step(result, title):
    return next(step for step in result["steps"] if title in step["title"])


def build_named_data(x_name, y_name):
    return {"columns": {x_name: [1, 2, 4, 7], y_name: [3, 1, 8, 9.5]}, "at": 9, "at_y": 2}


def evaluate_latex(latex):
    """Evaluate displayed arithmetic. Return None if it contains a symbol."""
    text = re.sub(r"\\left|\\right", "", latex).replace(r"\sqrt", "sqrt").replace("^", "**")
    text = re.sub(rf"({NUMBER}) \\times 10\*\*\{{(\{{-\d+\}}|\d+)\}}", r"(\1 * 10**\2)", text).replace(
        r"\times", "*"
    )
    text = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"(\1/\2)", text).replace(r"\frac", "").replace("}{", "}/{")
    text = text.replace("{", "(").replace("}", ")")
    if re.search(r"[a-zA-Z\\]", text.replace("sqrt", "")):
        return None
    return eval(re.sub(NUMBER, r'D("\g<0>")', text), {"D": Decimal, "sqrt": Decimal.sqrt})


def get_last_digit_unit(latex):
    digits = re.search(NUMBER, latex)[0]
    power = re.search(r"10\^\{+(-?\d+)", latex)
    return Decimal(10) ** (Decimal(digits).as_tuple().exponent + int(power[1] if power else 0))


def assert_calculations_reproducible(result):
    """Check that each line's operands were displayed earlier and give its result. Return the line count."""
    displayed, checked_count = {"1", "2", "10"}, 0
    for step in result["steps"]:
        displayed |= set(re.findall(NUMBER, f"{step['text']} {step['table']}"))
        body = re.sub(r"\\(begin|end)\{aligned\}", "", step["latex"]).replace("\\\\[6pt]\n &", " ")
        for line in filter(str.strip, body.split("\\\\[6pt]")):
            pieces = re.split(r"(=|\\approx)", line.replace("&", ""))
            values = [
                (sign, piece, evaluate_latex(piece))
                for sign, piece in zip(pieces[1::2], pieces[2::2], strict=True)
            ]
            numeric = [value for value in values if value[2] is not None]
            if (
                len(numeric) > 1
                and len(values) > len(numeric)
                and "(x - " not in line
                and "(y - " not in line
            ):
                (_, substitution, actual), (sign, stated, value) = numeric[0], numeric[-1]
                inputs = set(re.findall(NUMBER, re.sub(r"times 10\^\{+-?\d+", "", substitution)))
                assert inputs <= displayed, line
                tolerance = (
                    get_last_digit_unit(stated) * Decimal("0.51") if "approx" in sign else abs(value) / 10**60
                )
                assert abs(actual - value) <= tolerance + Decimal("1e-70") * (not value), line
                checked_count += 1
            displayed |= set(re.findall(NUMBER, line))
    return checked_count


@pytest.fixture(autouse=True, scope="module")
def _high_decimal_precision():
    with localcontext(prec=120):
        yield


def test_solution_derives_line_by_deviations_and_raw_sums(client):
    result = post_explanation(client, DATA)
    assert result["fractions"] == {"slope": "9/10", "intercept": "113/10"}
    assert r"\frac{1.8}{2} = 0.9" in find_step(result, "mean point")["latex"]
    assert r"14 - 0.9 \times 3 = 11.3" in find_step(result, "mean point")["latex"]
    raw = find_step(result, "raw sums")
    assert r"\frac{5 \times 219 - 15 \times 70}{5 \times 55 - 15^{2}} = 0.9" in raw["latex"]
    assert raw["table"]["rows"][-1] == ["Total", "15", "70", "55", "219"]
    assert find_step(result, "F test")["table"]["rows"][0] == ["Regression", "8.1", "1", "8.1", "12.79"]
    for phrase in (
        "p ≈ 0.0374",
        "99.7%",
        "counts are 3, 5 and 5",
        "TI-84",
        "Desmos",
        "=SLOPE(B2:B6, A2:A6)",
        "lm(y ~ x)",
    ):
        assert phrase in join_step_text(result)


def test_sample_spread_divides_by_n_minus_1(client):
    assert (
        r"\frac{9}{5 - 1} = 2.25"
        in find_step(post_explanation(client, DATA, spread="sample"), "Variance")["latex"]
    )


decimals = st.integers(-9999, 9999).flatmap(lambda k: st.sampled_from([k, k / 100, 2000 + k % 30]))


@given(
    st.lists(st.tuples(decimals, decimals), min_size=2, max_size=15), decimals, st.sampled_from([0, 1.7e9])
)
@example([(0.01, 2001), (0, 9744), (0.02, 2016)], -3, 0)  # a slope of exactly −386400
def test_each_calculation_is_reproducible_from_displayed_numbers(client, points, at, offset):
    assume(len({x for x, _ in points}) > 1)
    result = post_explanation(
        client, {"points": [(round(x + offset, 2), y) for x, y in points]}, at=at, at_y=at, missing=[]
    )
    assert assert_calculations_reproducible(result) >= 12


@given(st.sets(st.sampled_from(list(STATISTICS)), min_size=2, max_size=8))
def test_partial_summary_explains_only_determined_statistics(client, names):
    summary = {"summary": {name: STATISTICS[name] for name in names}}
    result, fit = post_explanation(client, summary, at=4), assert_success(client.post("/fit", json=summary))
    assert_calculations_reproducible(result)
    assert (result["interpretation"]["slope"] is None) == (fit["slope"] is None)
    assert ("p ≈ 0.0374" in join_step_text(result)) == (fit["p_value"] is not None)
    assert not re.search(r"\b(nan|None)\b", join_step_text(result))


def test_summary_of_r_and_sds_derives_slope_from_r(client):
    summary = {"r": -0.8, "sd_x": 2, "sd_y": 7, "mean_x": 10, "mean_y": 50}
    result = post_explanation(client, {"summary": summary})
    assert r"({-0.8}) \times \frac{7}{2} = {-2.8}" in find_step(result, "mean point")["latex"]
    assert "partial_summary" in get_note_codes(result)


@settings(max_examples=60)
@given(st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 2), min_size=2, max_size=5))
def test_any_doubles_yield_well_formed_mathml(client, points):
    assume(len({x for x, _ in points}) > 1)
    result = post_explanation(client, {"points": points}, at=points[0][1], missing=[])
    for step in result["steps"]:
        assert (len(ElementTree.fromstring(f"<p>{step['mathml']}</p>")) > 0) == bool(step["latex"])
    assert len(str(result)) < 150_000


@pytest.mark.parametrize(
    ("y", "key", "phrase"),
    [
        ([9, 7, 6, 3, 1], "slope", "goes down by 2."),
        ([9, 7, 6, 3, 1], "intercept", "may mean nothing"),
        ([4, 1, 0, 1, 4], "r", "curved"),
        ([5, 5, 5, 5, 5], "r_squared", "undefined"),
        ([2, 4, 6, 8, 10], "r", "exactly on the line"),
        ([2, 4, 6, 8, 10.001], "r_squared", "about 0.99999999"),
        ([3, 1, 4, 1, 5], "r_squared", "do not read R²"),
        ([3, 1, 4, 1, 5], "causation", "not causation"),
    ],
)
def test_interpretation_matches_data_pattern(client, y, key, phrase):
    assert phrase in post_explanation(client, {"x": DATA["x"], "y": y})["interpretation"][key]


def test_extrapolation_is_flagged_only_outside_data_range(client):
    inside, outside = (post_explanation(client, DATA, at=at) for at in (5, 5.5))
    assert ["This is extrapolation" in join_step_text(result) for result in (inside, outside)] == [
        False,
        True,
    ]
    assert get_note_codes(outside) - get_note_codes(inside) == {"extrapolation"}


def test_long_table_is_truncated_with_totals_of_all_rows(client):
    result = post_explanation(client, {"x": list(range(1, 1001)), "y": [k * k % 17 for k in range(1000)]})
    rows = find_step(result, "raw sums")["table"]["rows"]
    assert [row[0] for row in rows] == ["1", "2", "3", "4", "5", "…", "999", "1000", "Total"]
    assert rows[-1][1] == "500500"


def test_long_fraction_is_null(client):
    assert (
        post_explanation(client, {"x": [0.123457, 2.718281, 9.1], "y": [1, 5, 2]})["fractions"]["slope"]
        is None
    )


@pytest.mark.parametrize("backend", ["sqlite"])
def test_dataset_interpretation_uses_column_names_and_units(authenticated_client):
    body = {"columns": {"age": [1, 2, 3], "price": [9, 7, 5]}, "units": {"age": "years", "price": "$"}}
    dataset = assert_success(authenticated_client.post("/datasets", json=body))["id"]
    slope = assert_success(authenticated_client.get(f"/datasets/{dataset}/explanation"))["interpretation"][
        "slope"
    ]
    assert slope.endswith("increase of 1 in age (years), the predicted price goes down by $2.")


def test_date_column_is_explained_in_days(client):
    result = assert_success(
        client.post("/explanation?at=2026-01-09", content="day,kg\n2026-01-01,3\n2026-01-05,5\n")
    )
    assert "When time since 2026-01-01 is 8 days, the predicted kg is 7." in join_step_text(result)


@pytest.mark.parametrize(
    ("name", "value"), [("model", "power"), ("through_origin", True), ("weights", [1, 2, 1, 2, 1])]
)
def test_other_models_are_rejected(client, name, value):
    response = client.post("/explanation", json=DATA | {name: value})
    assert "line" in assert_problem(response, "invalid_input")
    assert list(response.json()["errors"]) == [name]


@pytest.mark.parametrize("names", SPECIAL_CHARACTER_NAMES)
def test_markdown_escapes_column_names(client, names):
    response = client.post("/explanation", json=build_named_data(*names), headers={"Accept": "text/markdown"})
    text = re.sub(r"(?ms)^\$\$$.*?^\$\$$|^\|.*?$|^##? (\d+\.|Least).*?$|\\.", "", response.text)
    assert "Association is not causation" in text
    assert not re.search(r"[<>\[\]*_`#$]|://|www\.", text)


@pytest.mark.parametrize(
    "data",
    [
        *(build_named_data(*names) for names in SPECIAL_CHARACTER_NAMES),
        {"x": [1e-300, 3e-300, 4e-300] * 5, "y": [1e300, -2e300, 7.123456789e299] * 5},
        {"summary": {"n": 4, "r_squared": 0.75, "x_on_y_slope": 2}},
    ],
)
def test_latex_document_compiles(client, tmp_path, data):
    pdflatex = require_program(shutil.which("pdflatex"), "pdflatex")
    (tmp_path / "solution.tex").write_bytes(client.post("/explanation?format=latex", json=data).content)
    command = [pdflatex, "-halt-on-error", "-interaction=batchmode", "-no-shell-escape", "solution.tex"]
    status = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120).returncode
    assert status == 0, (tmp_path / "solution.log").read_text(errors="replace")[-2000:]
    assert (tmp_path / "solution.pdf").stat().st_size > 10_000
