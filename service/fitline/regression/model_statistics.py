"""All that a fit needs from its rows. It serves any model, and holds no row."""

from msgspec import Struct

from fitline.formula.design import sum_cross_products
from fitline.formula.model_frame import ModelFrame
from fitline.formula.model_spec import ModelSpec
from fitline.numerics.budget import Budget
from fitline.numerics.cross_products import CrossProducts
from fitline.regression.sufficient_statistics import ValueRange, compute_range, map_range


class ModelStatistics(Struct, frozen=True):
    # With its levels and date origins.
    model: ModelSpec
    cross_products: CrossProducts
    # By column, on the data's scale, for each numeric predictor and the response. None without rows.
    ranges: dict[str, ValueRange | None]
    dropped_rows: int


def compute_model_statistics(frame: ModelFrame, model: ModelSpec, budget: Budget) -> ModelStatistics:
    """`frame` is on the data's scale."""
    cross_products = sum_cross_products(frame.apply_transforms(model), model, budget)
    return ModelStatistics(model, cross_products, compute_column_ranges(frame, model), frame.dropped_rows)


def compute_column_ranges(frame: ModelFrame, model: ModelSpec) -> dict[str, ValueRange | None]:
    return {
        variable.column: map_range(compute_range(column.raw), column.value_map)
        for variable, column in zip(
            (model.response, *model.predictors), (frame.response, *frame.predictors), strict=True
        )
        if not variable.is_categorical
    }
