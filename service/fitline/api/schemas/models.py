"""Schemas for the endpoints of saved models."""

from copy import deepcopy
from typing import Any

from marshmallow import ValidationError, fields, validates_schema

from fitline.analyses.models.freezing import ModelOptions
from fitline.analyses.models.model_analyses import MODEL_ANALYSES
from fitline.analyses.models.scores import ScoreOptions
from fitline.analyses.paging.pages import FORMATS
from fitline.api.schemas.analyses import ANALYSIS_SCHEMAS
from fitline.api.schemas.base import OptionsSchema, Params, SchemaClass, get_schema
from fitline.api.schemas.data import ConventionSchema, DataSchema
from fitline.api.schemas.datasets import DatasetListSchema
from fitline.api.schemas.fields import POSITIVE, PROBABILITY, BoundedInteger, Choice, Text
from fitline.api.schemas.formula import FormulaSchema
from fitline.tables.readers.json_forms import DATA_KEYS

# The options of an analysis that need rows. Those of `ModelSchema` are fixed, but for the format of `at`.
_ROW_OPTIONS = {"method", "robust", "press"}
_DATE_OPTIONS = {"date_order", "time_format"}


class ModelSchema(FormulaSchema[ModelOptions], DataSchema[ModelOptions]):
    options_class = ModelOptions

    name = Text(200, metadata={"description": "The model's name. It need not be unique."})
    dataset = Text(100, metadata={"description": "Instead of points: the id of the dataset to fit."})
    cross_products = fields.Dict(
        metadata={
            "description": "Instead of points: the JSON document that "
            "`fitline.distributed.compute_cross_products` returns. "
            "It holds the model, so only `name` may be set."
        }
    )

    def describe_other_use(self, name: str) -> str | None:
        if name in DATA_KEYS:
            return "Send only one of points, `dataset` and `cross_products`."
        return (
            "A saved model is a least-squares fit." if name == "method" else super().describe_other_use(name)
        )

    @validates_schema(pass_original=True)
    def validate_source(self, data: Params, params: Params, **_: Any) -> None:
        names = [
            name for name, value in params.items() if value is not None and (name, value) != ("formula", "")
        ]
        if data["cross_products"] is not None and (others := set(names) - {"name", "cross_products"}):
            message = "Cannot be combined with `cross_products`, which holds the model and its data. Omit it."
            raise ValidationError({name: [message] for name in sorted(others)})


class ModelListSchema(DatasetListSchema):
    name = Text(200, metadata={"description": "List only the models with exactly this name."})
    limit = BoundedInteger(1, 1_000, metadata={"description": "Models per page."})


class ScoreSchema(ConventionSchema[ScoreOptions]):
    options_class = ScoreOptions

    confidence = fields.Float(
        validate=PROBABILITY, metadata={"description": "The confidence level of the intervals."}
    )
    at_weight = fields.Float(
        validate=POSITIVE,
        metadata={"description": "The weight of every new row, instead of the model's column of weights."},
    )
    format = Choice(FORMATS, metadata={"description": "The response format. `csv` has no notes."})


class _ModelAnalysisSchema(OptionsSchema[Any]):
    def describe_other_use(self, name: str) -> str | None:
        if name in _ROW_OPTIONS:
            return "This option needs rows, and a saved model has none."
        return (
            "This option is fixed when the model is created."
            if name in get_schema(ModelSchema).fields
            else None
        )


def _build_analysis_schema(options_class: type) -> SchemaClass:
    """Keep the fields of the analysis's own schema that apply to a finished fit."""
    all_fields = get_schema(ANALYSIS_SCHEMAS[options_class]).fields
    excluded = get_schema(ModelSchema).fields.keys() | _ROW_OPTIONS
    if "predict" in all_fields:
        excluded -= _DATE_OPTIONS
    kept = {name: deepcopy(field) for name, field in all_fields.items() if name not in excluded}
    return type(
        f"Model{options_class.__name__}", (_ModelAnalysisSchema,), kept | {"options_class": options_class}
    )


# Keyed by `Analysis.name`.
MODEL_ANALYSIS_SCHEMAS = {
    analysis.name: _build_analysis_schema(analysis.options) for analysis in MODEL_ANALYSES
}
