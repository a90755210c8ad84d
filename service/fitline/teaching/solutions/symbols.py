"""The mathematical symbol of each statistic in a worked solution."""

from fitline.teaching.rendering import math_markup as markup
from fitline.teaching.rendering.math_markup import Math, build_row, build_upright_name, build_variable

TWO, SIGMA = markup.build_number("2"), build_upright_name("Σ")
_X, _Y = build_variable("x"), build_variable("y")


def _build_function_call(name: str, *arguments: Math) -> Math:
    return build_row(build_upright_name(name), markup.add_parentheses(build_row(*arguments)))


def _build_subscripted_s(subscript: str) -> Math:
    return markup.add_subscript(build_variable("S"), build_row(*map(build_variable, subscript)))


SYMBOLS: dict[str, Math] = {
    "x": _X,
    "y": _Y,
    "n": build_variable("n"),
    "sum_x": build_row(SIGMA, _X),
    "sum_y": build_row(SIGMA, _Y),
    "sum_xx": build_row(SIGMA, markup.build_power(_X, TWO)),
    "sum_xy": build_row(SIGMA, _X, _Y),
    "sum_yy": build_row(SIGMA, markup.build_power(_Y, TWO)),
    "mean_x": markup.add_accent(_X, "bar"),
    "mean_y": markup.add_accent(_Y, "bar"),
    "sxx": _build_subscripted_s("xx"),
    "sxy": _build_subscripted_s("xy"),
    "syy": _build_subscripted_s("yy"),
    "variance_x": _build_function_call("Var", _X),
    "variance_y": _build_function_call("Var", _Y),
    "covariance": _build_function_call("Cov", _X, markup.build_operator(","), _Y),
    "sd_x": _build_function_call("SD", _X),
    "sd_y": _build_function_call("SD", _Y),
    "slope": build_variable("m"),
    "intercept": build_variable("b"),
    "x_on_y_slope": markup.add_subscript(build_variable("m"), TWO),
    "x_on_y_intercept": markup.add_subscript(build_variable("b"), TWO),
    "predicted": markup.add_accent(_Y, "hat"),
    "predicted_x": markup.add_accent(_X, "hat"),
    "residual": build_upright_name("residual"),
    "r": build_variable("r"),
    "r_squared": markup.build_power(build_variable("R"), TWO),
    "sse": build_upright_name("SSE"),
    "ssr": build_upright_name("SSR"),
    "mse": build_upright_name("MSE"),
    "residual_sd": _build_subscripted_s("e"),
    "f": build_variable("F"),
    "slope_std_error": _build_function_call("SE", build_variable("m")),
    "t": build_variable("t"),
    "t_critical": markup.build_power(build_variable("t"), markup.build_operator("*")),
    "margin": build_upright_name("margin"),
    "lower": build_upright_name("lower"),
    "upper": build_upright_name("upper"),
}
