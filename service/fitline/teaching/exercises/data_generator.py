"""Draws one set of points, in exact arithmetic. This is generator version 1: its output must not change."""

from math import isqrt, sumprod

from gmpy2 import mpq
from msgspec import Struct

from fitline.numerics.rational import Rational, to_rational
from fitline.regression.sufficient_statistics import ValueRange
from fitline.teaching.exercises.deterministic_random import DeterministicRandom
from fitline.teaching.exercises.plan import ExerciseScenario, RowPool
from fitline.teaching.precision import compute_exponent

type Point = tuple[Rational, Rational]

# The minimum steps across a default grid. An integer range keeps a step of 1 down to 2/5 of this count.
MIN_X_STEPS, _MIN_Y_STEPS = 8, 20
# Up to this many points are calculated by hand, so they are adjusted to put their means on the grid.
MAX_HAND_CALCULATED_POINTS = 12

# The target r is an integer on this scale.
_R_SCALE = 1_000
# Each variant's target r is offset by up to this much, so that learners do not all have the same r.
_MAX_R_JITTER = 30
_NOISE_RANGE = 1_000


class Grid(Struct, frozen=True):
    """The values k × `step`, for k from `first` to `last` inclusive."""

    step: Rational
    first: int
    last: int

    @staticmethod
    def from_range(low: Rational, high: Rational, min_steps: int, step: float | None = None) -> Grid:
        exact_step = _choose_round_step(low, high, min_steps) if step is None else to_rational(step)
        return Grid(exact_step, -int(-low // exact_step), int(high // exact_step))


def build_grids(scenario: ExerciseScenario) -> tuple[Grid, Grid]:
    x, y = scenario.x, scenario.y
    return (
        Grid.from_range(to_rational(x.min), to_rational(x.max), MIN_X_STEPS, x.step),
        Grid.from_range(to_rational(y.min), to_rational(y.max), _MIN_Y_STEPS, y.step),
    )


def draw_from_scenario(scenario: ExerciseScenario, rng: DeterministicRandom) -> list[Point]:
    x_grid, y_grid = build_grids(scenario)
    grid_size = x_grid.last - x_grid.first + 1
    # No x is repeated until every grid value has been used.
    cycle_count, remainder = divmod(scenario.n, grid_size)
    offsets = [index % grid_size for index in range(cycle_count * grid_size)]
    offsets += rng.sample_indices(remainder, grid_size)
    xs = sorted(_adjust_to_integer_mean([x_grid.first + offset for offset in offsets], x_grid, rng))
    unscaled = _draw_correlated_values(xs, to_rational(scenario.r), rng)
    margin = (y_grid.last - y_grid.first) // 5
    low, high = y_grid.first + rng.draw_between(0, margin), y_grid.last - rng.draw_between(0, margin)
    minimum, span = min(unscaled), max(unscaled) - min(unscaled) or 1
    ys = [low + (2 * (value - minimum) * (high - low) + span) // (2 * span) for value in unscaled]
    ys = _adjust_to_integer_mean(ys, y_grid, rng)
    return [(x * x_grid.step, y * y_grid.step) for x, y in zip(xs, ys, strict=True)]


def draw_from_pool(pool: RowPool, rng: DeterministicRandom) -> list[Point]:
    points = [pool.points[index] for index in rng.sample_indices(pool.n, len(pool.points))]
    if all(x == points[0][0] for x, _ in points):
        points[-1] = next(point for point in pool.points if point[0] != points[0][0])
    return [(to_rational(x), to_rational(y)) for x, y in points]


def draw_value_inside(value_range: ValueRange, rng: DeterministicRandom) -> Rational:
    """A round number strictly within `value_range`."""
    low, high = map(to_rational, value_range)
    grid = Grid.from_range(low, high, MIN_X_STEPS)
    return rng.draw_between(grid.first + 1, grid.last - 1) * grid.step


def draw_value_outside(value_range: ValueRange, rng: DeterministicRandom) -> Rational:
    """A round number beyond `value_range`, by about half its width. It is positive for positive data."""
    low, high = map(to_rational, value_range)
    grid = Grid.from_range(low, high, MIN_X_STEPS)
    step_count = grid.last - grid.first
    distance = rng.draw_between(step_count // 4 + 1, 3 * step_count // 4 + 1)
    below, above = (grid.first - distance) * grid.step, (grid.last + distance) * grid.step
    return rng.draw_item([below if below > 0 or low < 0 else above, above])


def _choose_round_step(low: Rational, high: Rational, min_steps: int) -> Rational:
    """1 or 5 times a power of ten."""
    max_step = (high - low) / min_steps
    if low.denominator == high.denominator == 1 and mpq(2, 5) <= max_step < 1:
        return mpq(1)
    power = mpq(10) ** compute_exponent(max_step)
    return 5 * power if 5 * power <= max_step else power


def _adjust_to_integer_mean(values: list[int], grid: Grid, rng: DeterministicRandom) -> list[int]:
    n = len(values)
    if n > MAX_HAND_CALCULATED_POINTS:
        return values
    remainder = sum(values) % n
    delta, adjustment_count = (-1, remainder) if 2 * remainder <= n else (1, n - remainder)
    values = list(values)
    for _ in range(adjustment_count):
        # Prefer to change a frequent value to an infrequent one, which limits duplicates.
        costs = {
            index: values.count(value + delta) - values.count(value)
            for index, value in enumerate(values)
            if grid.first <= value + delta <= grid.last
        }
        candidates = [index for index, cost in costs.items() if cost == min(costs.values())]
        values[candidates[rng.draw_below(len(candidates))]] += delta
    return values


def _draw_correlated_values(xs: list[int], r: Rational, rng: DeterministicRandom) -> list[int]:
    """r·(standardized x) + √(1 − r²)·(standardized noise orthogonal to x), scaled to large integers."""
    target_r = int(r * _R_SCALE // 1)
    jitter = min(_MAX_R_JITTER, (_R_SCALE - abs(target_r)) // 2)
    target_r += rng.draw_between(-jitter, jitter)
    signal = _center_values(xs)
    noise = _center_values([sum(rng.draw_below(_NOISE_RANGE) for _ in range(3)) for _ in xs])
    squared_norm, projection = int(sumprod(signal, signal)), int(sumprod(signal, noise))
    orthogonal = [e * squared_norm - projection * x for e, x in zip(noise, signal, strict=True)]
    signal_weight = target_r * isqrt(int(sumprod(orthogonal, orthogonal)))
    noise_weight = isqrt((_R_SCALE**2 - target_r**2) * squared_norm)
    return [signal_weight * x + noise_weight * e for x, e in zip(signal, orthogonal, strict=True)]


def _center_values(values: list[int]) -> list[int]:
    """n × (value − mean), which is an integer."""
    total = sum(values)
    return [len(values) * value - total for value in values]
