from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from fitline.plots.chart import OTHER_LEVEL, Band, Series
from tests.support.clients import assert_problem
from tests.support.formula_data import build_body, fit_oracle, generate_columns

COLUMNS = generate_columns(45)
MANY_LEVELS = generate_columns(300).assign(g=[f"{'long name ' * 8}{index % 60:02}" for index in range(300)])


def list_series(chart, style):
    return [mark for mark in chart.marks if isinstance(mark, Series) and mark.style == style]


def read_svg(client, body):
    response = client.post("/plot", json=body)
    assert response.status_code == 200, response.text
    return ElementTree.fromstring(response.content)


def list_texts(svg):
    return [element.text for element in svg.iter("{http://www.w3.org/2000/svg}text")]


def test_coefficient_plot_has_the_intervals_of_statsmodels(capture_chart):
    chart = capture_chart(build_body(COLUMNS, "y ~ g + a + w", kind="coefficients", confidence=0.9))
    (intervals,) = list_series(chart, "interval")
    expected = fit_oracle(COLUMNS, "y ~ g + a + w").conf_int(0.1).to_numpy()[1:]
    assert [name for name, _ in chart.y_axis.categories] == ["g[q]", "g[r]", "a", "w"]
    assert intervals.x.reshape(-1, 3)[:, :2] == pytest.approx(expected)
    assert list_series(chart, "estimate")[0].y.tolist() == [-3]


def test_coefficient_plot_grows_to_label_every_term_distinctly(client):
    svg = read_svg(client, build_body(MANY_LEVELS, "y ~ g", kind="coefficients"))
    assert len({text for text in list_texts(svg) if text.startswith("g[long") and "…" in text}) == 59
    assert int(svg.get("height")) > 59 * 15


def test_short_coefficient_plot_keeps_the_largest_t(capture_chart):
    chart = capture_chart(build_body(MANY_LEVELS, "y ~ g + a", kind="coefficients", height=205))
    assert [name for name, _ in chart.y_axis.categories] == ["a"]
    assert "the 1 of 60 coefficients with the largest |t|" in chart.subtitle_items


@pytest.mark.parametrize("weights", [None, "w"])
def test_added_variable_plot_has_the_residuals_on_the_other_terms(capture_chart, weights):
    body = build_body(
        COLUMNS, "log(y) ~ g + sqrt(a) + b", kind="added_variable", term="sqrt(a)", weights=weights
    )
    chart = capture_chart(body)
    assert chart.x == pytest.approx(fit_oracle(COLUMNS, "sqrt(a) ~ g + b", weights).resid.to_numpy())
    assert chart.y == pytest.approx(fit_oracle(COLUMNS, "log(y) ~ g + b", weights).resid.to_numpy())
    (line,) = list_series(chart, "fit")
    slope = fit_oracle(COLUMNS, "log(y) ~ g + sqrt(a) + b", weights).params["np.sqrt(a)"]
    assert line.y == pytest.approx(slope * line.x)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"kind": "added_variable"}, "`term`: Required"),
        ({"kind": "added_variable", "term": "g"}, "`g[q]` and `g[r]`"),
        ({"kind": "added_variable", "term": "z"}, "`a`, `g[q]`, `g[r]`"),
        ({"kind": "added_variable", "term": "c"}, "aliased"),
        ({"term": "a"}, "Requires `kind=added_variable`"),
        ({"x_on_y": True}, "`x_on_y`"),
        ({"bands": True}, "`bands`"),
        ({"at_weight": 2}, "`at_weight`"),
    ],
)
def test_option_that_does_not_apply_is_rejected(client, options, expected):
    body = build_body(COLUMNS.assign(c=2 * COLUMNS.b), "y ~ a + g + b + c", **options)
    assert expected in assert_problem(client.post("/plot", json=body), "invalid_input")


def test_scatter_has_a_curve_and_band_over_the_range_of_each_level(capture_chart):
    chart, fit = capture_chart(build_body(COLUMNS, "log(y) ~ g * a")), fit_oracle(COLUMNS, "log(y) ~ g * a")
    bands = [mark for mark in chart.marks if isinstance(mark, Band)]
    for level, line, band in zip("pqr", list_series(chart, "fit"), bands, strict=True):
        expected = fit.get_prediction(pd.DataFrame({"a": line.x, "g": level}))
        assert line.legend == level
        assert line.x[[0, -1]].tolist() == COLUMNS.a[COLUMNS.g == level].agg(["min", "max"]).tolist()
        assert line.y == pytest.approx(np.exp(expected.predicted_mean))
        assert band.low == pytest.approx(np.exp(expected.conf_int()[:, 0]))
        assert ((chart.point_levels == line.level) == (COLUMNS.g == level)).all()


def test_scatter_of_many_levels_draws_the_rest_in_gray(capture_chart):
    *styled, others = list_series(capture_chart(build_body(MANY_LEVELS, "y ~ a + g")), "fit")
    assert (len(styled), others.level, others.legend) == (7, OTHER_LEVEL, "53 other levels")
    assert np.isnan(others.x).sum() == 53


def test_other_models_plot_observed_values_and_residuals_against_the_fit(capture_chart):
    fit = fit_oracle(COLUMNS, "log(y) ~ a + b")
    for kind, expected in (("scatter", np.log(COLUMNS.y)), ("residuals", fit.resid)):
        chart = capture_chart(build_body(COLUMNS, "log(y) ~ a + b", kind=kind))
        assert chart.x_axis.name == "Fitted log(y)"
        assert chart.x == pytest.approx(fit.fittedvalues.to_numpy())
        assert chart.y == pytest.approx(expected.to_numpy())


def test_formula_that_spells_a_line_draws_the_same_points_and_line(capture_chart):
    chart = capture_chart(build_body(COLUMNS, "y ~ a"))
    expected = capture_chart(build_body(COLUMNS, None, x="a", y="y"))
    assert (chart.x == expected.x).all()
    assert (chart.marks[0].y == expected.marks[0].y).all()


def test_level_with_markup_stays_text(client):
    levels = ["<b>&amp;", "$x^2$", "]]>"]
    svg = read_svg(client, build_body(COLUMNS.assign(g=levels * 15), "y ~ a + g"))
    assert set(levels) <= set(list_texts(svg))
