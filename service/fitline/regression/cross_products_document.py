"""The `cross_products` document: a model's statistics as versioned JSON, with exact rationals as text."""

from typing import Any, Literal

import msgspec
from gmpy2 import mpq
from msgspec import Struct

from fitline.formula.model_spec import ModelSpec
from fitline.numerics.cross_products import CrossProducts
from fitline.regression.model_statistics import ModelStatistics
from fitline.regression.sufficient_statistics import ValueRange


class CrossProductsDocument(Struct, frozen=True, forbid_unknown_fields=True):
    """`matrix` is [1 X y]ᵀW[1 X y] over `n` rows. Each entry is an integer or a fraction, such as `-7/20`."""

    version: Literal[1]
    # With its levels and date origins.
    model: ModelSpec
    n: int
    dropped_rows: int
    # Of each numeric predictor and the response, on the data's scale. Dates are in days.
    ranges: dict[str, ValueRange | None]
    matrix: list[list[str]]

    @staticmethod
    def from_statistics(statistics: ModelStatistics) -> CrossProductsDocument:
        products = statistics.cross_products
        matrix = [list(map(str, row)) for row in products.matrix]
        return CrossProductsDocument(
            1, statistics.model, products.n, statistics.dropped_rows, statistics.ranges, matrix
        )

    def to_statistics(self) -> ModelStatistics:
        """This validates nothing, so the document must be trusted or already validated."""
        products = CrossProducts(self.n, tuple(tuple(map(mpq, row)) for row in self.matrix))
        return ModelStatistics(self.model, products, self.ranges, self.dropped_rows)


def build_document_json(statistics: ModelStatistics) -> dict[str, Any]:
    """Return the document in the types that `json.loads` gives."""
    document: dict[str, Any] = msgspec.json.decode(
        msgspec.json.encode(CrossProductsDocument.from_statistics(statistics))
    )
    return document
