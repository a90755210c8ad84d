"""Linear axis scales, and their numeric or date ticks."""

# mypy: allow-untyped-calls

import math
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import numpy as np
from matplotlib import dates
from msgspec import Struct

from fitline.numerics.decimals import FloatArray
from fitline.tables.inference.dates import MICROSECONDS_PER_DAY

# Padding at each end of an axis, as a fraction of the data's range.
_MARGIN = 0.05
# Positions are clipped to this: far outside the plot, but within the coordinate range of the backends.
_MAX_POSITION = 1e4
# Scientific notation is used where it saves more characters than this: 1,000,000, but 1e9.
_MAX_EXTRA_POSITIONAL_LENGTH = 6
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAY = timedelta(days=1)
# Matplotlib's ticks extend past the limits, and must stay within years 1 to 9999.
_MIN_DAY, _MAX_DAY = ((datetime(year, 1, 1, tzinfo=UTC) - _EPOCH) / _DAY for year in (1000, 8000))


class Ticks(Struct, frozen=True):
    values: FloatArray
    labels: list[str]
    # What the labels omit, such as the year.
    offset_text: str = ""


class Scale:
    """Maps values to positions in [0, 1]. Scaling by a power of two avoids overflow and underflow."""

    def __init__(self, arrays: Iterable[FloatArray], margin: float = _MARGIN) -> None:
        extremes = [extreme for values in arrays for extreme in _find_finite_range(values)] or [0.0]
        low, high = min(extremes), max(extremes)
        if low == high:
            low, high = sorted((0.0, 2 * low if abs(low) < 1e300 else low)) if low else (-1.0, 1.0)
        self.low, self.high, self._margin = low, high, margin
        self._exponent = math.frexp(max(-low, high))[1]
        self._start = math.ldexp(low, -self._exponent)
        self._length = (math.ldexp(high, -self._exponent) - self._start) * (1 + 2 * margin)

    def normalize_values(self, values: FloatArray) -> FloatArray:
        with np.errstate(over="ignore", under="ignore"):
            positions = (np.ldexp(values, -self._exponent) - self._start) / self._length
        return np.clip(positions + self._margin / (1 + 2 * self._margin), -_MAX_POSITION, _MAX_POSITION)

    def compute_number_ticks(self, max_count: int) -> Ticks:
        low, high = Decimal(self.low), Decimal(self.high)
        margin = (high - low) * Decimal(self._margin)
        # A step below one ulp would give duplicate ticks.
        min_step = max((high - low) / max_count, Decimal(math.ulp(max(-self.low, self.high))))
        steps = (Decimal(size).scaleb(min_step.adjusted()).normalize() for size in (1, 2, 5, 10))
        step = next(step for step in steps if step >= min_step)
        multiples = range(math.ceil((low - margin) / step), math.floor((high + margin) / step) + 1)
        values = [multiple * step for multiple in multiples]
        return Ticks(np.array([float(value) for value in values]), _format_tick_labels(values))

    def compute_date_ticks(self, max_count: int, origin: float) -> Ticks | None:
        """Return None if the range is under a millisecond, or outside the supported years."""
        origin_day, margin = origin / MICROSECONDS_PER_DAY, (self.high - self.low) * self._margin
        first, last = self.low - margin + origin_day, self.high + margin + origin_day
        if not _MIN_DAY < first < last - 0.001 / 86_400 < _MAX_DAY:
            return None
        locator = dates.AutoDateLocator(UTC, minticks=2, maxticks=max_count)
        days = np.asarray(locator.tick_values(_EPOCH + first * _DAY, _EPOCH + last * _DAY))
        days = days[(days >= first) & (days <= last)]
        if not len(days):
            return None
        formatter = dates.ConciseDateFormatter(
            locator,
            UTC,
            formats=["%Y", "%b", "%b %d", "%H:%M", "%H:%M", "%H:%M:%S.%f"],
            zero_formats=["", "%Y", "%b %d", "%b %d", "%H:%M", "%H:%M:%S"],
            offset_formats=["", "%Y", "%Y", "%Y-%m-%d UTC", "%Y-%m-%d UTC", "%Y-%m-%d UTC"],
        )
        labels = formatter.format_ticks(days)
        first_day, last_day = (_EPOCH + day * _DAY for day in (days[0], days[-1]))
        offset_text = formatter.get_offset()
        # Matplotlib's offset is the last tick's year or day, which is wrong for ticks in an earlier one.
        if offset_text and not first_day.isoformat().startswith(offset_text.removesuffix(" UTC")):
            zone = " UTC" if offset_text.endswith("UTC") else ""
            offset_text = f"{first_day:%Y-%m-%d} to {last_day:%Y-%m-%d}{zone}"
        return Ticks(days - origin_day, labels, offset_text)


def _find_finite_range(values: FloatArray) -> tuple[float, ...]:
    finite = values if np.isfinite(values).all() else values[np.isfinite(values)]
    return (float(finite.min()), float(finite.max())) if finite.size else ()


def _format_tick_labels(values: list[Decimal]) -> list[str]:
    """Thousands separators start at 10,000, so that a year has none."""
    max_magnitude = max(map(abs, values), default=Decimal(0))
    labels = [format(value, ",f" if max_magnitude >= 10_000 else "f") if value else "0" for value in values]
    scientific_labels = [f"{value.normalize():e}".replace("+", "") if value else "0" for value in values]
    max_scientific_length = max(map(len, scientific_labels), default=0)
    if any(len(label) > max_scientific_length + _MAX_EXTRA_POSITIONAL_LENGTH for label in labels):
        labels = scientific_labels
    return [label.replace("-", "−") for label in labels]
