import msgspec
import pytest

from fitline.formula.model_spec import ModelSpec, build_model_spec
from fitline.formula.variables import ModelVariable


@pytest.mark.parametrize(
    ("options", "response", "terms"),
    [
        ({"model": "linear"}, ModelVariable("b"), [ModelVariable("a")]),
        (
            {"model": "polynomial", "degree": 2},
            ModelVariable("b"),
            [ModelVariable("a"), ModelVariable("a", power=2)],
        ),
        (
            {"model": "logarithmic", "controls": ("c",)},
            ModelVariable("b"),
            [ModelVariable("a", "log"), ModelVariable("c")],
        ),
        ({"model": "exponential"}, ModelVariable("b", "log"), [ModelVariable("a")]),
        ({"model": "power"}, ModelVariable("b", "log"), [ModelVariable("a", "log")]),
    ],
)
def test_model_option_resolves_to_terms_that_give_its_name(options, response, terms):
    spec = build_model_spec("a", "b", **options)
    assert (spec.response, [variable for (variable,) in spec.terms]) == (response, terms)
    assert (spec.name, spec.degree) == (options["model"], options.get("degree", 1))


def test_x_as_weights_column_is_not_a_weighting():
    by_column, by_weighting = (
        build_model_spec("a", "b", **o) for o in ({"weights": "a"}, {"weighting": "inverse_x"})
    )
    assert (by_column.weights_column, by_column.weighting, by_column.has_transforms) == ("a", None, False)
    assert (by_weighting.weights_column, by_weighting.weighting) == (None, "inverse_x")


def test_spec_round_trips_through_json():
    spec = build_model_spec("a", "b", "polynomial", 3, True, None, "inverse_x_squared", ("c",), {"a": 1.7e15})
    assert msgspec.json.decode(msgspec.json.encode(spec), type=ModelSpec) == spec
