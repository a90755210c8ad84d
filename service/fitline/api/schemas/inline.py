"""Schemas for the inline endpoints that are not analyses: `/fit/batch` and `/columns`."""

from dataclasses import dataclass
from typing import Any, ClassVar

from marshmallow import fields

from fitline.analyses.fit import Fit
from fitline.api.schemas.base import OptionsSchema
from fitline.api.schemas.data import X_DESCRIPTION, Y_DESCRIPTION
from fitline.api.schemas.fields import BoundedInteger, Choice, Text, ValueList


def build_fit_fields_field(description: str) -> ValueList:
    names = Fit.__struct_fields__
    return ValueList(Choice(names), len(names), 1, metadata={"description": description})


@dataclass(frozen=True, kw_only=True)
class BatchOptions:
    fits: list[Any]
    fields: tuple[str, ...] | None = None


class BatchSchema(OptionsSchema[BatchOptions]):
    options_class = BatchOptions

    class Meta(OptionsSchema.Meta):
        include: ClassVar = {"fields": build_fit_fields_field("The `fields` of each item that has none.")}

    # Raw, because each item is validated separately and gets its own error.
    fits = fields.Raw(
        required=True,
        metadata={
            "type": "array",
            "items": {"type": "object"},
            "description": "Request bodies of `POST /fit`.",
        },
    )


@dataclass(frozen=True, kw_only=True)
class ColumnOptions:
    x: str | None = None
    y: str | None = None
    limit: int = 10


class ColumnsSchema(OptionsSchema[ColumnOptions]):
    options_class = ColumnOptions

    x = Text(metadata={"description": X_DESCRIPTION})
    y = Text(metadata={"description": Y_DESCRIPTION})
    limit = BoundedInteger(
        0, 1_000, metadata={"description": "The number of values to return for each column."}
    )
