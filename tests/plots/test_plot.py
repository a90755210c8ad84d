import io
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy import stats

from fitline.plots.chart import Annotation, Band, ChartAxis, Series
from fitline.plots.renderer import render_chart
from fitline.plots.scatter import build_points_chart
from tests.support.clients import assert_problem

SVG = "{http://www.w3.org/2000/svg}"
TEXTBOOK = {"x": [1, 2, 3, 4, 5], "y": [12, 13, 14, 16, 15]}
HIGH_LEVERAGE = {"x": [1, 2, 3, 4, 5, 6, 15], "y": [2, 4, 5, 4, 6, 7, 3]}
KINDS = ["scatter", "residuals", "qq", "influence"]
MODELS = [
    {"model": "linear"},
    {"model": "polynomial", "degree": 3},
    {"model": "logarithmic"},
    {"model": "exponential"},
    {"model": "power"},
    {"through_origin": True},
    {"weighting": "inverse_x"},
    {"weights": [1, 2, 3, 0, 1, 2, 3]},
]


def parse_svg(response):
    assert response.status_code == 200, response.text
    assert response.headers["Content-Type"].startswith("image/svg+xml")
    return ElementTree.fromstring(response.content)


def get_svg_texts(response):
    return [element.text for element in parse_svg(response).iter(f"{SVG}text")]


def decode_png(response):
    assert response.status_code == 200, response.text
    return Image.open(io.BytesIO(response.content)).convert("RGB")


def filter_marks(chart, kind):
    return [mark for mark in chart.marks if isinstance(mark, kind)]


def get_series(chart, style):
    (series,) = (mark for mark in filter_marks(chart, Series) if mark.style == style)
    return series


def fit_statsmodels(data):
    return sm.OLS(data["y"], sm.add_constant(data["x"])).fit()


def test_scatter_shows_equation_r_squared_and_description(client):
    response = client.post("/plot", json=TEXTBOOK)
    assert "y = 0.9x + 11.3  ·  R² = 0.81  ·  n = 5" in get_svg_texts(response)
    assert parse_svg(response).get("role") == "img"
    assert parse_svg(response).findtext(f"{SVG}title") == "y against x"
    assert "Mean point: (3, 14)" in parse_svg(response).findtext(f"{SVG}desc")


def test_scatter_markers_align_with_axis_ticks(client):
    image = parse_svg(client.post("/plot", json=TEXTBOOK | {"bands": False}))
    markers = [use for use in image.iter(f"{SVG}use") if "#0072b2" in use.get("style")]
    ticks = {text.text: text for text in image.iter(f"{SVG}text")}
    for marker, x, y in zip(markers, TEXTBOOK["x"], TEXTBOOK["y"], strict=True):
        assert float(marker.get("x")) == pytest.approx(float(ticks[f"{x}.0"].get("x")), abs=0.1)
        assert float(marker.get("y")) == pytest.approx(float(ticks[f"{y}.0"].get("y")) - 4, abs=0.1)


def test_scatter_line_and_bands_match_statsmodels(capture_chart):
    chart = capture_chart(HIGH_LEVERAGE | {"confidence": 0.9})
    line, (mean, new_point) = get_series(chart, "fit"), filter_marks(chart, Band)
    expected = fit_statsmodels(HIGH_LEVERAGE).get_prediction(sm.add_constant(line.x)).summary_frame(alpha=0.1)
    actual = np.column_stack([line.y, mean.low, mean.high, new_point.low, new_point.high])
    np.testing.assert_allclose(actual, expected.drop(columns="mean_se"), rtol=1e-9)
    assert mean.legend == "90% band for the mean"


def test_scatter_options_add_x_on_y_and_residual_lines(capture_chart):
    chart = capture_chart(TEXTBOOK | {"x_on_y": True, "show_residuals": True})
    x_on_y_line, residual_lines = get_series(chart, "secondary"), get_series(chart, "residual")
    np.testing.assert_allclose(x_on_y_line.x, 0.9 * x_on_y_line.y - 9.6)
    np.testing.assert_allclose(residual_lines.y[:2], [12, 12.2])


def test_power_model_mean_marker_is_geometric_mean(capture_chart):
    mean = get_series(capture_chart({"x": [1, 2, 4], "y": [3, 12, 48], "model": "power"}), "mean")
    assert (*mean.x, *mean.y) == pytest.approx((2, 12))


def test_diagnostic_charts_match_statsmodels(capture_chart):
    fit = fit_statsmodels(HIGH_LEVERAGE)
    expected_influence = fit.get_influence()
    np.testing.assert_allclose(capture_chart(HIGH_LEVERAGE | {"kind": "residuals"}).y, fit.resid)
    qq = capture_chart(HIGH_LEVERAGE | {"kind": "qq"})
    np.testing.assert_allclose(qq.y, np.sort(expected_influence.resid_studentized_internal))
    np.testing.assert_allclose(qq.x, stats.norm.ppf((np.arange(1, 8) - 3 / 8) / 7.25))
    influence = capture_chart(HIGH_LEVERAGE | {"kind": "influence"})
    np.testing.assert_allclose(influence.x, expected_influence.hat_matrix_diag)
    largest = np.argsort(-expected_influence.cooks_distance[0])[:3] + 1
    assert [annotation.text for annotation in filter_marks(influence, Annotation)] == [
        f"row {row}" for row in largest
    ]


def test_residual_plot_with_overflowing_sd_shows_unweighted_residuals(capture_chart):
    body = {"x": [1, 2, 3], "y": [0, 3e300, 0], "weights": [1e300] * 3, "kind": "residuals"}
    chart = capture_chart(body)
    np.testing.assert_allclose(chart.y, [-1e300, 2e300, -1e300])
    assert chart.y_axis.name == "Residual of y"
    assert [mark.legend for mark in chart.marks] == ["Least-squares line"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("model", MODELS, ids=str)
def test_plot_renders_every_kind_for_every_model(client, kind, model):
    body = HIGH_LEVERAGE | model | {"kind": kind}
    assert parse_svg(client.post("/plot", json=body)).findtext(f"{SVG}desc")
    assert decode_png(client.post("/plot?format=png", json=body)).size == (800, 500)


@pytest.mark.parametrize("size", [(300, 200), (801, 503), (1601, 999), (3200, 200), (300, 3200)])
def test_plot_has_requested_size(client, size):
    body = HIGH_LEVERAGE | {"width": size[0], "height": size[1], "x_on_y": True}
    assert decode_png(client.post("/plot", json=body, headers={"Accept": "image/png"})).size == size
    assert (
        tuple(int(parse_svg(client.post("/plot", json=body)).get(side)) for side in ("width", "height"))
        == size
    )


@pytest.mark.parametrize(
    "label", [r"$\frac{$ a_b", "</text><script>alert(1)</script>", "日本語 & ]]>", "_hidden"]
)
@pytest.mark.filterwarnings("ignore:Glyph")
def test_label_with_markup_is_rendered_as_text(client, label):
    body = {"columns": {label: TEXTBOOK["x"], "y": TEXTBOOK["y"]}, "title": label}
    response = client.post("/plot", json=body)
    assert get_svg_texts(response).count(label) == 2
    assert not list(parse_svg(response).iter(f"{SVG}script"))
    assert decode_png(client.post("/plot?format=png", json=body))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("mass", "mass (kg)"),
        ("mass (kg)", "mass (kg)"),
        ("mass [kg]", "mass [kg]"),
        ("mass (g)", "mass (g) (kg)"),
    ],
)
def test_axis_label_states_unit_once(client, name, expected):
    table = f"{name},y\n1 kg,1\n2 kg,3\n4 kg,2\n"
    assert expected in get_svg_texts(
        client.post("/plot", content=table, headers={"Content-Type": "text/csv"})
    )


@pytest.mark.parametrize("title", ["a\x01\nb\ufffe", " ", "W" * 200])
def test_unusual_title_gives_valid_image(client, title):
    assert parse_svg(client.post("/plot", json=TEXTBOOK | {"title": title})) is not None
    assert decode_png(client.post("/plot?format=png", json=TEXTBOOK | {"title": title}))


@pytest.mark.parametrize(
    ("timestamps", "labels"),
    [
        (["2025-10-15", "2026-01-01", "2026-03-20"], {"Nov", "2026", "Mar"}),
        (
            ["2026-03-01T09:00:00Z", "2026-03-01T10:00:00Z", "2026-03-01T13:00:00Z"],
            {"10:00", "when (2026-03-01 UTC)"},
        ),
        (["2025-12-28", "2025-12-31", "2026-01-03"], {"Dec 29", "when (2025-12-28 to 2026-01-03)"}),
    ],
)
def test_date_axis_has_date_labels(client, timestamps, labels):
    assert labels <= set(
        get_svg_texts(client.post("/plot", json={"columns": {"when": timestamps, "y": [1, 3, 2]}}))
    )


timestamps = st.datetimes().map(lambda timestamp: timestamp.isoformat())
doubles = st.floats(allow_nan=False, allow_infinity=False)


@settings(max_examples=150)
@example([(0, 0), (1, 8.453214224871801e-73), (1.710949606803464e251, 0)], "scatter", MODELS[0])
@given(
    st.lists(st.tuples(doubles, doubles), min_size=2, max_size=5)
    | st.lists(st.tuples(timestamps, doubles), min_size=2, max_size=3),
    st.sampled_from(KINDS),
    st.sampled_from(MODELS[:-1]),
)
def test_plot_succeeds_whenever_fit_succeeds(client, points, kind, model):
    body = {"points": points, "missing": []} | model
    response = client.post("/plot", json=body | {"kind": kind})
    assert response.status_code == client.post("/fit", json=body).status_code
    if response.status_code == 200:
        assert not re.search(r"\b(nan|inf)\b", " ".join(parse_svg(response).itertext()))


@pytest.mark.parametrize("kind", KINDS)
def test_plot_of_many_points_has_bounded_size(client, kind):
    x, y = np.random.default_rng(1).normal(size=(2, 100_000)).round(3).tolist()
    response = client.post("/plot", json={"x": x, "y": y, "kind": kind})
    assert re.search("points per cell|quantiles drawn", " ".join(get_svg_texts(response)))
    assert len(response.content) < 150_000


def test_density_shows_single_outlier(client):
    x = np.linspace(0, 1, 5_000)
    y = np.where(np.arange(5_000) == 2_500, 100, x)
    image = np.asarray(
        decode_png(client.post("/plot?format=png", json={"x": x.tolist(), "y": y.tolist()})), int
    )
    outlier_region = image[70:110, 380:480]
    assert (outlier_region[..., 2] - outlier_region[..., 0] > 60).any()


def test_concurrent_plots_match_sequential_plots(client):
    bodies = [HIGH_LEVERAGE | {"kind": kind, "format": format} for kind in KINDS for format in ("svg", "png")]

    def render_plot(body):
        return client.post("/plot", json=body).content

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(render_plot, bodies * 3)) == list(map(render_plot, bodies)) * 3


@pytest.mark.parametrize(
    "options",
    [{"kind": "qq", "bands": True}, {"model": "power", "x_on_y": True}, {"width": 10**6}, {"format": "gif"}],
)
def test_invalid_plot_option_is_rejected(client, options):
    assert list(options)[-1] in assert_problem(client.post("/plot", json=TEXTBOOK | options), "invalid_input")


def test_points_chart_omits_fit_statistics():
    x, y = (np.array(TEXTBOOK[name], float) for name in "xy")
    image = render_chart(
        build_points_chart(x, y, ChartAxis("hours", "h"), ChartAxis("score")), "svg", 600, 400
    ).decode()
    assert "hours (h)" in image
    assert not re.search("R²|y =|Mean|Least", image)


def test_plot_of_summary_needs_points(client):
    summary = {"n": 5, "mean_x": 3, "mean_y": 14, "sxx": 10, "sxy": 9, "syy": 10}
    assert "needs rows" in assert_problem(client.post("/plot", json={"summary": summary}), "needs_points")


def test_app_import_does_not_import_matplotlib():
    script = "import sys, fitline.app; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
