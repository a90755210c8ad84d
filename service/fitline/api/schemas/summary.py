"""The schema of summary statistics: the parameters of `/solve`, and the `summary` of an analysis."""

from typing import Any

from marshmallow import Schema, fields, post_load

from fitline.analyses.solve import SummaryOptions
from fitline.api.schemas.base import OptionsSchema, Params, load_options
from fitline.api.schemas.fields import BoundedInteger, Choice
from fitline.errors import FitlineError
from fitline.regression.summary.definitions import STATISTICS, SpreadName


def _build_statistic_field(name: str) -> fields.Field[Any]:
    """`Statistic.bounds` is checked later, with the consistency of the statistics."""
    metadata = {"description": STATISTICS[name].description}
    if name == "n":
        return BoundedInteger(0, load_default=None, metadata=metadata)
    return fields.Float(load_default=None, metadata=metadata)


_StatisticFields: Any = Schema.from_dict({name: _build_statistic_field(name) for name in STATISTICS})


class SummarySchema(OptionsSchema[SummaryOptions], _StatisticFields):  # type: ignore[misc]
    spread = Choice(
        SpreadName,
        load_default=None,
        metadata={"description": "Whether variances divide by n (`population`) or n − 1 (`sample`)."},
    )

    @post_load
    def build_options(self, data: Params, **_: Any) -> SummaryOptions:
        values = {name: data[name] for name in STATISTICS if data[name] is not None}
        return SummaryOptions(values, data["spread"])


def load_summary(summary: Any) -> SummaryOptions:
    """Validate the `summary` member of a request body."""
    if not isinstance(summary, dict):
        detail = '`summary` must be a JSON object of statistics, such as {"slope": 4, "intercept": 56}.'
        raise FitlineError("invalid_input", detail, "summary")
    try:
        return load_options(SummarySchema, summary)
    except FitlineError as error:
        raise error.nest_under("summary") from None
