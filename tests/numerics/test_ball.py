import operator
from fractions import Fraction

import numpy as np
import pytest

from fitline.numerics.ball import Ball
from fitline.numerics.ball_rounding import BallRounder

COUNT = 500


def generate_balls(rng):
    """Return balls, and an exact value at one end of each."""
    high = rng.uniform(1, 2, COUNT) * 10.0 ** rng.integers(-30, 30, COUNT)
    low, radius = (
        high * rng.uniform(-1, 1, COUNT) * 2.0**-54,
        high * rng.choice([0, 2.0**-90, 2.0**-53], COUNT),
    )
    parts = zip(high, low, radius * rng.choice([-1, 1], COUNT), strict=True)
    return Ball(high, low, radius), [sum(map(Fraction, part)) for part in parts]


def list_bounds(ball):
    parts = zip(ball.high, ball.low, ball.radius, strict=True)
    return [
        [sum(map(Fraction, (high, low, sign * radius))) for sign in (-1, 1)] for high, low, radius in parts
    ]


@pytest.mark.parametrize(
    "function", [operator.truediv, lambda a, b: 1 / a, lambda a, b: 3 - (1 + a) * (b - 2)]
)
def test_ball_arithmetic_encloses_the_exact_result(function):
    rng = np.random.default_rng(0)
    (a, exact_a), (b, exact_b) = generate_balls(rng), generate_balls(rng)
    for (low, high), p, q in zip(list_bounds(function(a, b)), exact_a, exact_b, strict=True):
        assert low <= function(p, q) <= high


def test_ball_sqrt_encloses_the_exact_root():
    ball, exact = generate_balls(np.random.default_rng(1))
    for (low, high), value in zip(list_bounds(ball.sqrt()), exact, strict=True):
        assert low**2 <= value <= high**2


def test_ball_rounder_proves_neither_a_tie_nor_zero():
    rounder = BallRounder(3)
    rounder.round(Ball(np.array([1.0, 1.0, 0.0]), np.array([2.0**-54, 2.0**-53, 0]), np.full(3, 2.0**-90)))
    assert rounder.is_certain.tolist() == [True, False, False]
