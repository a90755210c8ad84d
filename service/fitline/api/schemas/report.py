"""The schema of the `report` analysis."""

from marshmallow import fields

from fitline.analyses.report.analysis import FORMATS, ReportOptions
from fitline.api.schemas.data import AlphaSchema
from fitline.api.schemas.fields import PROBABILITY, Choice, Text
from fitline.api.schemas.formula import FormulaSchema


class ReportSchema(FormulaSchema[ReportOptions], AlphaSchema[ReportOptions]):
    options_class = ReportOptions

    format = Choice(FORMATS, metadata={"description": "The document format. Only `html` has plots."})
    confidence = fields.Float(
        validate=PROBABILITY,
        metadata={"description": "The confidence level of the intervals. Defaults to 1 − alpha."},
    )
    robust = fields.Boolean(metadata={"description": "Use HC3 standard errors in the coefficient table."})
    title = Text(200, metadata={"description": "The heading. Defaults to one built from the column names."})
