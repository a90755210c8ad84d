"""Data after a what-if's steps, as segments of rows. Within a segment each column has one affine map.

It serves any model, and steps that change only some rows. Unlike `Scenario`, it needs the rows themselves.
"""

import operator
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import reduce
from itertools import compress

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from fitline.formula.contrasts import count_design_columns
from fitline.formula.model_frame import FrameColumn, ModelFrame
from fitline.formula.model_spec import ModelSpec
from fitline.formula.variables import Level
from fitline.numerics.budget import Budget, Computation
from fitline.numerics.cross_products import CrossProducts
from fitline.numerics.rational import ONE, AffineMap, Rational, to_float
from fitline.regression.model_statistics import ModelStatistics, compute_model_statistics
from fitline.regression.sufficient_statistics import compute_range, map_range, merge_ranges
from fitline.regression.what_if.scenario import RowNotFoundError, ValueOverflowError

# Measured costs of one pass over a segment: for each of its columns, and for each cell.
_COLUMN_SECONDS, _CELL_SECONDS = 4e-5, 3e-8
# Of adding one cross-product to another.
_ADDITION_SECONDS = 1e-6


class Segment:
    """Caches its statistics, so that a step sums only the segments that it changes."""

    def __init__(self, frame: ModelFrame) -> None:
        self.frame = frame
        self._statistics: ModelStatistics | None = None

    @property
    def columns(self) -> tuple[FrameColumn, ...]:
        return (*self.frame.predictors, self.frame.response)

    def replace_columns(self, columns: Iterable[FrameColumn]) -> Segment:
        *predictors, response = columns
        return Segment(replace(self.frame, predictors=tuple(predictors), response=response))

    def compute_statistics(self, model: ModelSpec, budget: Budget) -> ModelStatistics:
        if self._statistics is None or self._statistics.model != model:
            for variable, column in zip((*model.predictors, model.response), self.columns, strict=True):
                bounds = variable.transform and map_range(compute_range(column.raw), column.value_map)
                if bounds and not np.isfinite(bounds).all():
                    raise ValueOverflowError
            self._statistics = compute_model_statistics(self.frame, model, budget)
        return self._statistics


class RowScenario(Struct, frozen=True):
    """A column's index counts the model's predictors, and then its response."""

    # Only a sole segment can be empty.
    segments: tuple[Segment, ...]
    next_row: int
    budget: Budget

    def add_point(self, *arguments: Rational | Level) -> RowScenario:
        """`arguments` are a number or a level for each column, and then the weight, as in `Scenario`."""
        *values, weight = arguments
        template = self.segments[0]
        *predictors, response = map(_build_cell, template.columns, values, strict=True)
        weights = None if weight == ONE and template.frame.weights is None else np.array([to_float(weight)])
        frame = ModelFrame(np.array([self.next_row]), tuple(predictors), response, weights)
        return replace(self._replace_segments([*self.segments, Segment(frame)]), next_row=self.next_row + 1)

    def remove_point(self, row: int) -> RowScenario:
        return self._change_row(row, lambda point: Segment(point.frame.take(slice(0))))

    def move_point(self, row: int, *values: Rational | None) -> RowScenario:
        def move_values(point: Segment) -> Segment:
            pairs = zip(point.columns, values, strict=True)
            return point.replace_columns(c if value is None else _build_cell(c, value) for c, value in pairs)

        return self._change_row(row, move_values)

    def map_columns(
        self, indexes: Collection[int], value_map: AffineMap, rows: NDArray[np.int64] | None = None
    ) -> RowScenario:
        """Apply `value_map` to `rows`, or to all rows."""

        def map_values(segment: Segment) -> Segment:
            return segment.replace_columns(
                replace(c, value_map=c.value_map.compose_with(value_map)) if index in indexes else c
                for index, c in enumerate(segment.columns)
            )

        if rows is None:
            return self._replace_segments(map(map_values, self.segments))
        return self._change_rows(rows, map_values)

    def swap_axes(self) -> RowScenario:
        return self._replace_segments(s.replace_columns(reversed(s.columns)) for s in self.segments)

    def drop_unused_levels(self) -> RowScenario:
        """Recode each categorical column that has lost all rows of a level."""
        scenario = self
        for index, column in enumerate(self.segments[0].columns):
            if column.levels is None:
                continue
            is_used = np.zeros(len(column.levels), bool)
            for segment in self.segments:
                is_used[segment.columns[index].raw.astype(np.intp)] = True
            if not is_used.all():
                scenario = scenario._replace_segments(
                    _recode_levels(s, index, is_used) for s in scenario.segments
                )
        return scenario

    def compute_statistics(self, model: ModelSpec) -> ModelStatistics:
        """`dropped_rows` is 0, since the scenario holds only complete rows."""
        self.spend_pass()
        product_count = len(self.segments) * (count_design_columns(model) + 2) ** 2
        self.budget.spend(product_count * _ADDITION_SECONDS, Computation.WHAT_IF)
        parts = [segment.compute_statistics(model, self.budget) for segment in self.segments]
        ranges = {
            name: reduce(merge_ranges, (part.ranges[name] for part in parts)) for name in parts[0].ranges
        }
        return ModelStatistics(
            model, reduce(operator.add, (part.cross_products for part in parts)), ranges, 0
        )

    def compute_cross_products(self, degree: int) -> CrossProducts:
        """On the data's scale."""
        self.spend_pass()
        return reduce(
            operator.add, (s.frame.compute_cross_products(degree, self.budget) for s in self.segments)
        )

    def build_frame(self) -> ModelFrame:
        """Return the transformed rows, rounded to doubles, in row order."""
        self.spend_pass()
        frames, columns = [segment.frame for segment in self.segments], []
        for parts in zip(*(segment.columns for segment in self.segments), strict=True):
            values = np.concatenate([part.values for part in parts])
            if not np.isfinite(values).all():
                raise ValueOverflowError
            columns.append(FrameColumn(parts[0].name, values, levels=parts[0].levels))
        weights = None
        if any(frame.weights is not None for frame in frames):
            weights = np.concatenate([np.ones(len(f)) if f.weights is None else f.weights for f in frames])
        rows = np.concatenate([frame.rows for frame in frames])
        return ModelFrame(rows, tuple(columns[:-1]), columns[-1], weights).take(rows.argsort(kind="stable"))

    def spend_pass(self) -> None:
        """Charge the budget for one pass over all segments."""
        row_count = sum(len(segment.frame) for segment in self.segments)
        seconds = len(self.segments) * _COLUMN_SECONDS + row_count * _CELL_SECONDS
        self.budget.spend((len(self.segments[0].columns) + 1) * seconds, Computation.WHAT_IF)

    def _change_row(self, row: int, change: Callable[[Segment], Segment]) -> RowScenario:
        if not any(row in segment.frame.rows for segment in self.segments):
            raise RowNotFoundError(row)
        return self._change_rows(np.array([row]), change)

    def _change_rows(self, rows: NDArray[np.int64], change: Callable[[Segment], Segment]) -> RowScenario:
        """`rows` is ascending, and not empty."""
        self.spend_pass()
        segments = []
        for segment in self.segments:
            frame = segment.frame
            is_changed = rows.take(rows.searchsorted(frame.rows), mode="clip") == frame.rows
            if is_changed.any():
                segments += [Segment(frame.take(~is_changed)), change(Segment(frame.take(is_changed)))]
            else:
                segments.append(segment)
        return self._replace_segments(segments)

    def _replace_segments(self, segments: Iterable[Segment]) -> RowScenario:
        candidates: Sequence[Segment] = list(segments)
        return replace(self, segments=tuple([s for s in candidates if len(s.frame)] or candidates[:1]))


def _build_cell(template: FrameColumn, value: Rational | Level) -> FrameColumn:
    """A number is held in the map's offset, so that it stays exact."""
    if template.levels is not None:
        return replace(template, raw=np.array([float(template.levels.index(value))]))
    return FrameColumn(template.name, np.zeros(1), AffineMap(ONE, value))


def _recode_levels(segment: Segment, index: int, is_used: NDArray[np.bool_]) -> Segment:
    columns = list(segment.columns)
    column = columns[index]
    levels = tuple(compress(column.levels or (), is_used))
    columns[index] = replace(column, raw=(is_used.cumsum() - 1.0)[column.raw.astype(np.intp)], levels=levels)
    return segment.replace_columns(columns)
