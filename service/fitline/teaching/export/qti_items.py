"""Writes the response and the grading rules of one QTI 1.2 item, in the forms that Canvas imports."""

from decimal import Decimal
from xml.etree.ElementTree import Element

from gmpy2 import mpq

from fitline.formatting import MAX_DIGITS, format_number
from fitline.numerics.rational import Rational
from fitline.teaching.concepts.multiple_choice import ChoiceQuestion
from fitline.teaching.export.fields import NumberField, QuizField
from fitline.teaching.export.quiz import ROUND_TRIP_DIGITS
from fitline.teaching.export.xml_builder import add_element
from fitline.teaching.precision import round_half_up
from fitline.teaching.rendering.html import escape_html

_RESPONSE_ID = "response1"
# Canvas rounds a typed answer to this many decimals, unless the item has an answer of the precision kind.
_CANVAS_DECIMALS = 4
# The precision answer has this many digits more than required, so it accepts nothing that the ranges do not.
_EXTRA_DIGITS = 2


def populate_item(item: Element, field: QuizField, question_html: str, solution_html: str) -> None:
    question_type = "multiple_choice_question" if isinstance(field, ChoiceQuestion) else "numerical_question"
    metadata = add_element(item, "itemmetadata/qtimetadata")
    add_metadata_fields(metadata, question_type=question_type, points_possible=str(float(field.weight)))
    presentation = add_element(item, "presentation")
    add_element(presentation, "material/mattext", question_html, texttype="text/html")
    processing = add_element(item, "resprocessing")
    add_element(
        processing, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal"
    )
    if solution_html:
        add_element(_add_feedback(item, processing, "general_fb", solution_html), "other")
    if isinstance(field, ChoiceQuestion):
        _add_choices(item, presentation, processing, field)
    else:
        _add_number(presentation, processing, field)


def add_metadata_fields(parent: Element, **fields: str) -> None:
    for label, value in fields.items():
        field = add_element(parent, "qtimetadatafield")
        add_element(field, "fieldlabel", label)
        add_element(field, "fieldentry", value)


def _add_choices(item: Element, presentation: Element, processing: Element, field: ChoiceQuestion) -> None:
    response = add_element(presentation, "response_lid", ident=_RESPONSE_ID, rcardinality="Single")
    labels = add_element(response, "render_choice")
    for choice in field.choices:
        ident = f"choice_{choice.id}"
        label = add_element(labels, "response_label", ident=ident)
        add_element(label, "material/mattext", escape_html(choice.text), texttype="text/html")
        condition = _add_feedback(item, processing, f"{ident}_fb", escape_html(choice.feedback))
        add_element(condition, "varequal", ident, respident=_RESPONSE_ID)
    correct_ident = f"choice_{field.correct_choice.id}"
    add_element(_add_correct_condition(processing), "varequal", correct_ident, respident=_RESPONSE_ID)


def _add_number(presentation: Element, processing: Element, field: NumberField) -> None:
    response = add_element(presentation, "response_str", ident=_RESPONSE_ID, rcardinality="Single")
    add_element(add_element(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
    precision = field.question.precision
    # Canvas imports every range as correct, so none is exported for a mistake.
    for value in field.accepted:
        tolerance, condition = precision.compute_tolerance(value), _add_correct_condition(processing)
        add_element(condition, "vargte", _format_bound(value - tolerance), respident=_RESPONSE_ID)
        add_element(condition, "varlte", _format_bound(value + tolerance), respident=_RESPONSE_ID)
    if (decimals := max(map(precision.count_decimals, field.accepted))) > _CANVAS_DECIMALS:
        _add_precision_answer(processing, field.accepted[0], decimals + _EXTRA_DIGITS)


def _add_precision_answer(processing: Element, value: Rational, decimals: int) -> None:
    """Canvas recognizes the kind by `vargt`, with bounds half a unit of the last digit from the value."""
    center, margin = round_half_up(value, decimals), mpq(1, 2 * 10**decimals)
    alternatives = add_element(_add_correct_condition(processing), "or")
    add_element(alternatives, "varequal", _format_bound(center, MAX_DIGITS), respident=_RESPONSE_ID)
    bounds = add_element(alternatives, "and")
    add_element(bounds, "vargt", _format_bound(center - margin, MAX_DIGITS), respident=_RESPONSE_ID)
    add_element(bounds, "varlte", _format_bound(center + margin, MAX_DIGITS), respident=_RESPONSE_ID)


def _add_correct_condition(processing: Element) -> Element:
    """Return the empty `conditionvar` of a new rule that gives the full score."""
    rule = add_element(processing, "respcondition", **{"continue": "No"})
    condition = add_element(rule, "conditionvar")
    add_element(rule, "setvar", "100", action="Set", varname="SCORE")
    return condition


def _add_feedback(item: Element, processing: Element, ident: str, html: str) -> Element:
    """Return the empty `conditionvar` of a new rule that displays `html`."""
    rule = add_element(processing, "respcondition", **{"continue": "Yes"})
    condition = add_element(rule, "conditionvar")
    add_element(rule, "displayfeedback", feedbacktype="Response", linkrefid=ident)
    feedback = add_element(item, "itemfeedback", ident=ident)
    add_element(feedback, "flow_mat/material/mattext", html, texttype="text/html")
    return condition


def _format_bound(value: Rational, digits: int = ROUND_TRIP_DIGITS) -> str:
    """Fixed notation with a decimal point, as in Canvas's own exports."""
    text = f"{Decimal(format_number(value, digits)):f}"
    return text if "." in text else f"{text}.0"
