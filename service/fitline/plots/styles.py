"""The style of each mark. Colors are from the Okabe–Ito palette; no mark differs by color alone."""

from typing import Any

from fitline.plots.canvas import FOREGROUND_COLOR
from fitline.plots.chart import OTHER_LEVEL, Band, Fill, Series, SeriesStyle

type Style = dict[str, Any]

_BLUE, _VERMILION, _GRAY, _LIGHT_GRAY = "#0072b2", "#d55e00", "#616e7c", "#9aa5b1"
_ESTIMATE = {"linestyle": "none", "marker": "o", "markersize": 7, "color": _BLUE, "markeredgewidth": 1.5}
_SERIES_STYLES: dict[SeriesStyle, Style] = {
    "fit": {"color": _VERMILION, "linewidth": 2.2, "solid_capstyle": "round"},
    "trace": {"color": _VERMILION, "linewidth": 1.3, "solid_capstyle": "round"},
    "secondary": {"color": FOREGROUND_COLOR, "linewidth": 1.5, "linestyle": (0, (5, 2.5))},
    "threshold": {"color": _GRAY, "linewidth": 1.4, "linestyle": (0, (1.5, 2.5))},
    "reference": {"color": _GRAY, "linewidth": 1},
    "residual": {"color": _GRAY, "linewidth": 1},
    "interval": {"color": _BLUE, "linewidth": 1.8, "solid_capstyle": "butt"},
    "estimate": _ESTIMATE | {"markerfacecolor": "white"},
    "significant_estimate": _ESTIMATE,
    "mean": {
        "marker": "D",
        "markersize": 8,
        "color": FOREGROUND_COLOR,
        "markerfacecolor": "white",
        "markeredgewidth": 1.8,
    },
    "highlight": {
        "linestyle": "none",
        "marker": "o",
        "markersize": 13,
        "color": FOREGROUND_COLOR,
        "markerfacecolor": "none",
    },
}
_FILL_OPACITIES: dict[Fill, float] = {"confidence": 0.2, "prediction": 0.06}
# The color, marker and dash pattern of each level.
_LEVEL_STYLES = {
    0: (_BLUE, "o", "solid"),
    1: (_VERMILION, "^", (0, (4, 1.5))),
    2: ("#009e73", "s", (0, (1, 1))),
    3: ("#cc79a7", "D", (0, (5, 1.2, 1, 1.2))),
    4: ("#e69f00", "v", (0, (8, 1.5))),
    5: ("#56b4e9", "P", (0, (2, 2))),
    6: (FOREGROUND_COLOR, "X", (0, (4, 1, 1, 1, 1, 1))),
    OTHER_LEVEL: (_LIGHT_GRAY, "o", "solid"),
}


def get_series_style(series: Series) -> Style:
    if series.level is None:
        return _SERIES_STYLES[series.style]
    color, _, dashes = _LEVEL_STYLES[series.level]
    return {"color": color, "linestyle": dashes, "linewidth": 0.8 if series.level == OTHER_LEVEL else 2.2}


def get_point_style(level: int, point_count: int) -> Style:
    """Points get smaller and fainter as `point_count` grows."""
    size, opacity = (8, 0.9) if point_count <= 100 else (5.5, 0.65) if point_count <= 700 else (4, 0.45)
    color, marker, _ = _LEVEL_STYLES[level]
    style = {"linestyle": "none", "markeredgewidth": 0}
    return style | {"marker": marker, "markersize": size, "color": color, "alpha": opacity}


def get_fill_style(band: Band) -> Style:
    return {"facecolor": (_get_band_color(band), _FILL_OPACITIES[band.fill]), "linewidth": 0}


def get_edge_style(band: Band) -> Style:
    return {"color": _get_band_color(band), "linewidth": 0.9, "linestyle": (0, (4, 3))}


def _get_band_color(band: Band) -> str:
    return _VERMILION if band.level is None else _LEVEL_STYLES[band.level][0]
