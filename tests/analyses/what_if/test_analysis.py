import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.support import oracle
from tests.support.clients import assert_problem, assert_success
from tests.support.oracle import to_fraction
from tests.support.strategies import any_input, cents, point_lists

HOURS = {"x": [1, 2, 3, 4, 5], "y": [52, 61, 64, 75, 78]}

numbers = st.one_of(cents, any_input)
any_step = st.one_of(
    st.fixed_dictionaries({"op": st.just("add_point"), "x": numbers, "y": numbers}),
    st.fixed_dictionaries({"op": st.just("remove_point"), "row": st.integers(0, 99)}),
    st.fixed_dictionaries(
        {"op": st.just("move_point"), "row": st.integers(0, 99), "x": numbers, "y": numbers}
    ),
    st.fixed_dictionaries({"op": st.sampled_from(["shift_x", "shift_y"]), "amount": numbers}),
    st.fixed_dictionaries(
        {"op": st.sampled_from(["rescale_x", "rescale_y"]), "factor": numbers.filter(bool)}
    ),
    st.just({"op": "swap_axes"}),
)


def request_what_if(client, *steps, **body):
    return assert_success(client.post("/what-if", json={"steps": steps, "missing": []} | (body or HOURS)))


def apply_steps(pairs, steps):
    """Return the exact x and y after `steps`, and the steps with each `row` mapped to an existing one."""
    points = {row: [to_fraction(x), to_fraction(y)] for row, (x, y) in enumerate(pairs, 1)}
    next_row, valid_steps = len(points) + 1, []
    for step in steps:
        op, axis = step["op"], step["op"].endswith("_y")
        if "row" in step:
            assume(points)
            step = step | {"row": list(points)[step["row"] % len(points)]}
            del points[step["row"]]
        if "x" in step:
            points[step.get("row", next_row)] = [to_fraction(step["x"]), to_fraction(step["y"])]
            next_row += op == "add_point"
        for point in points.values():
            point[axis] = point[axis] * to_fraction(step.get("factor", 1)) + to_fraction(
                step.get("amount", 0)
            )
            point[:] = point[::-1] if op == "swap_axes" else point
        valid_steps.append(step)
    return [x for x, _ in points.values()], [y for _, y in points.values()], valid_steps


@settings(max_examples=200)
@given(point_lists(numbers, min_size=3, max_size=6), st.lists(any_step, min_size=1, max_size=5))
def test_what_if_equals_refit_of_transformed_points(client, points, steps):
    x, y, steps = apply_steps(points, steps)
    assume(len(set(x)) > 1)
    after = request_what_if(client, *steps, points=points)["after"]
    oracle.assert_fit(after, oracle.fit_line(x, y))
    if max(map(abs, x + y)) < 1e308:
        assert after["range_x"] + after["range_y"] == [
            float(bound(v)) for v in (x, y) for bound in (min, max)
        ]


@settings(max_examples=50)
@given(point_lists(cents, min_size=5, max_size=7), st.lists(any_step, min_size=1, max_size=4))
def test_polynomial_what_if_equals_refit(client, points, steps):
    x, y, steps = apply_steps(points, steps)
    assume(min(len(set(x)), len({a for a, _ in points})) > 2)
    after = request_what_if(client, *steps, points=points, model="polynomial", degree=2)["after"]
    coefficients, _ = oracle.solve_least_squares([[a**0, a, a * a] for a in x], y)
    assert after["coefficients"] == list(map(oracle.round_to_double, coefficients))


@given(point_lists(), any_input, any_input)
def test_remove_point_undoes_add_point(client, points, x, y):
    steps = {"op": "add_point", "x": x, "y": y}, {"op": "remove_point", "row": len(points) + 1}
    result = request_what_if(client, *steps, points=points)
    assert result["after"] == result["before"]


@given(point_lists())
def test_standardize_gives_slope_r_and_intercept_zero(client, points):
    assume(len({y for _, y in points}) > 1)
    result = request_what_if(client, {"op": "standardize"}, points=points)
    after = result["after"]
    assert after["slope"] == pytest.approx(result["before"]["r"], rel=1e-15)
    assert (after["intercept"], after["mean_x"], after["mean_y"]) == (0, 0, 0)
    assert (after["population"]["sd_x"], after["population"]["sd_y"]) == (1, 1)


@pytest.mark.parametrize(
    "model", [{"model": "power"}, {"weighting": "inverse_x"}, {"weights": [1, 2, 3, 4, 5]}]
)
def test_logarithms_and_weights_use_transformed_points(client, model):
    steps = {"op": "shift_x", "amount": 0.1}, {"op": "move_point", "row": 2, "y": 70}
    refit = client.post("/fit", json={"x": [1.1, 2.1, 3.1, 4.1, 5.1], "y": [52, 70, 64, 75, 78]} | model)
    assert request_what_if(client, *steps, **HOURS, **model)["after"] == assert_success(refit)


def test_add_point_accepts_date(client):
    step = {"op": "add_point", "x": "2026-03-11", "y": 21}
    after = request_what_if(client, step, x=["2026-03-01", "2026-03-02"], y=[1, 3])["after"]
    assert (after["slope"], after["range_x"], after["x_origin"]) == (2, [0, 10], "2026-03-01")


@pytest.mark.parametrize(
    ("step", "phrases"),
    [
        ({"op": "add_point", "x": 3, "y": 66}, ["lies exactly on it", "slope stays 6.6"]),
        ({"op": "add_point", "x": 3, "y": 72}, ["up at the same slope", "from 46.2 to 47.2"]),
        ({"op": "add_point", "x": 9, "y": 0}, ["right end down"]),
        ({"op": "remove_point", "row": 3}, ["Removing row 3", "only the intercept"]),
        ({"op": "move_point", "row": 5, "y": 88}, ["Moving row 5", "from 6.6 to 8.6"]),
        ({"op": "shift_x", "amount": 1}, ["slope stays 6.6", "from 46.2 to 39.6"]),
        ({"op": "shift_y", "amount": 5}, ["Adding 5 to every `y`", "r stays"]),
        ({"op": "rescale_x", "factor": 60}, ["divides the slope", "from 6.6 to 0.11", "intercept stays"]),
        ({"op": "rescale_y", "factor": -1}, ["reverses the sign of r"]),
        ({"op": "standardize"}, ["y = rx"]),
        ({"op": "swap_axes"}, ["multiply to R²"]),
    ],
)
def test_step_effect_describes_change_and_reason(client, step, phrases):
    effect = request_what_if(client, step)["steps"][0]["effect"]
    assert [phrase for phrase in phrases if phrase not in effect] == []


@pytest.mark.parametrize(
    ("steps", "code", "phrase"),
    [
        ([{"op": "shift_z"}], "invalid_input", "`steps.0.op`"),
        ([{"op": "shift_x"}], "invalid_input", "`steps.0.amount`: Required for `shift_x`"),
        ([{"op": "shift_x", "amount": 1, "row": 2}], "invalid_input", "takes `amount`"),
        ([{"op": "shift_x", "amuont": 1}], "invalid_input", "Did you mean `amount`?"),
        ([{"op": "rescale_x", "factor": 0}], "invalid_input", "Must not be 0"),
        ([{"op": "remove_point", "row": 2}] * 2, "invalid_input", "Step 2, `remove_point`: Row 2"),
        ([{"op": "remove_point", "row": row} for row in (1, 2, 3, 4)], "too_few_points", "Step 4"),
        ([{"op": "swap_axes"}] * 201, "too_large", "`FITLINE_MAX_STEPS` is 200"),
        ([{"op": "rescale_x", "factor": 1e-300}] * 200, "too_costly", "fewer steps"),
    ],
)
def test_invalid_step_is_rejected_with_its_index(client, steps, code, phrase):
    assert phrase in assert_problem(client.post("/what-if", json=HOURS | {"steps": steps}), code)


def test_save_as_without_key_is_unauthorized(client):
    assert "needs a key" in assert_problem(
        client.post("/what-if", json=HOURS | {"steps": [], "save_as": "a"}), "unauthorized"
    )
