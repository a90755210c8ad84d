"""Ready-made exercises. Their data are simulated."""

from typing import Any

from msgspec import Struct


class ExerciseTemplate(Struct, frozen=True):
    """`body` is a request body for `POST /exercises`."""

    id: str
    summary: str
    body: dict[str, Any]


class ExerciseTemplateList(Struct, frozen=True):
    templates: list[ExerciseTemplate]


def _list_questions(*quantities: str) -> list[dict[str, Any]]:
    return [{"quantity": quantity} for quantity in quantities]


def _build_column(name: str, unit: str, minimum: int, maximum: int) -> dict[str, Any]:
    return {"name": name, "unit": unit, "min": minimum, "max": maximum}


_TEMPLATES = [
    ExerciseTemplate(
        "first_line",
        "Calculate a line from six points by hand, predict from it, and interpret its slope.",
        {
            "name": "Study time and test scores",
            "story": "A teacher asked six students how long they had studied for a test, and recorded their "
            "scores.",
            "scenario": {
                "x": _build_column("study time", "hours", 1, 10),
                "y": _build_column("test score", "points", 40, 100),
                "n": 6,
                "r": 0.85,
            },
            "questions": _list_questions("slope", "intercept", "r", "prediction", "slope_meaning"),
            "decimals": 2,
            "max_attempts": 3,
        },
    ),
    ExerciseTemplate(
        "interpretation",
        "Say what the slope, the intercept, r and R² mean, and what the data cannot show.",
        {
            "name": "The price of a used car",
            "story": "A buyer noted the age and the asking price of twelve used cars of the same model.",
            "scenario": {
                "x": _build_column("age", "years", 2, 12),
                "y": _build_column("price", "$", 4_000, 24_000),
                "n": 12,
                "r": -0.9,
            },
            "questions": _list_questions(
                *("slope_meaning", "intercept_meaning", "direction_strength", "r_squared_meaning"),
                *("extrapolation", "causation"),
            ),
            "max_attempts": 1,
        },
    ),
    ExerciseTemplate(
        "residuals",
        "Calculate a residual, read a residual plot, and predict how changes to the data move the line.",
        {
            "name": "Temperature and cold drinks",
            "story": "A kiosk recorded the midday temperature and its sales of cold drinks on eight days.",
            "scenario": {
                "x": _build_column("temperature", "°C", 14, 34),
                "y": _build_column("sales volume", "litres", 20, 90),
                "n": 8,
                "r": 0.88,
            },
            "questions": _list_questions(
                *("equation", "residual", "residual_sd", "residual_pattern"),
                *("shift_effect", "rescale_effect", "added_point_effect"),
            ),
            "decimals": 2,
            "max_attempts": 2,
        },
    ),
    ExerciseTemplate(
        "inference",
        "Test the slope in an experiment, and calculate a confidence interval and a prediction interval.",
        {
            "name": "Fertilizer and crop yield",
            "story": "An agronomist assigned an amount of fertilizer at random to each of ten plots, and "
            "weighed each plot's harvest.",
            "scenario": {
                "x": _build_column("fertilizer", "kg", 0, 12),
                "y": _build_column("yield", "kg", 30, 80),
                "n": 10,
                "r": 0.64,
            },
            "questions": [
                *_list_questions("slope", "intercept", "slope_std_error", "t"),
                {"quantity": "slope_p_value", "decimals": 3},
                *_list_questions("test_conclusion", "slope_interval", "prediction_interval"),
                {"quantity": "causation", "randomized": True},
            ],
            "decimals": 2,
            "max_attempts": 2,
        },
    ),
]
TEMPLATES = {template.id: template for template in _TEMPLATES}
