"""Exports a quiz as Moodle XML: one category, with a cloze question for each variant."""

from base64 import b64encode
from html import escape
from math import gcd
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from fitline.formatting import INPUT_DIGITS, format_number
from fitline.numerics.rational import Rational
from fitline.teaching.concepts.multiple_choice import ChoiceQuestion
from fitline.teaching.export.fields import NumberField
from fitline.teaching.export.quiz import Quiz, QuizEntry
from fitline.teaching.export.xml_builder import add_element, serialize_xml
from fitline.teaching.grading.feedback import describe_mistake
from fitline.teaching.precision import Precision, strip_trailing_zeros
from fitline.teaching.problem import ProblemData, ProblemVariable
from fitline.teaching.rendering.html import escape_html, render_html

_FILE_URL = "@@PLUGINFILE@@"
# Moodle decodes entities in a cloze field, so its syntax and HTML's are replaced with full-width characters.
_CLOZE_ESCAPES = str.maketrans({character: chr(ord(character) + 0xFEE0) for character in "<>&~#{}\\"})
# A cloze field's weight is an integer. This scale keeps half of a weight with two decimals exact.
_WEIGHT_SCALE = 200
# Moodle displays the correct answer verbatim, so it has only this many digits more than required.
_EXTRA_DIGITS = 3


def export_moodle_xml(quiz: Quiz) -> bytes:
    root = Element("quiz")
    # A slash in a category path is escaped by doubling. The id distinguishes exercises of the same name.
    name = f"{escape(quiz.name, quote=False).replace('/', '//')} ({quiz.id[:6]})"
    add_element(
        add_element(root, "question", type="category"), "category/text", f"$course$/top/Fitline: {name}"
    )
    for number, entry in enumerate(quiz.entries, 1):
        question = add_element(root, "question", type="cloze")
        add_element(question, "name/text", f"{escape(quiz.name, quote=False)}, variant {number}")
        text = add_element(question, "questiontext", format="html")
        add_element(text, "text", quiz.render_story() + _render_question(entry))
        for image in (entry.data_image, *entry.field_images.values()):
            add_element(
                text, "file", b64encode(image.png).decode(), name=image.name, path="/", encoding="base64"
            )
        solution = render_html(
            quiz.build_solution(entry, list(filter(None, entry.fields))),
            lambda step: rf"\[{escape(step.latex, quote=False)}\]".replace("\n", " "),
        )
        add_element(add_element(question, "generalfeedback", format="html"), "text", solution)
    return serialize_xml(root)


def _render_question(entry: QuizEntry) -> str:
    fields = {index: field for index, field in enumerate(entry.fields) if field}
    weights = {index: round(field.weight * _WEIGHT_SCALE) for index, field in fields.items()}
    divisor, items = gcd(*weights.values()), []
    for index, field in fields.items():
        image = entry.field_images[index].render_html(_FILE_URL) if index in entry.field_images else ""
        if isinstance(field, ChoiceQuestion):
            options = _render_choices(field)
        else:
            options = _render_numbers(entry.variant.problem_data, field)
        items.append(f"<li>{escape_html(field.prompt)}{image} {{{weights[index] // divisor}:{options}}}</li>")
    return f"{entry.render_data_table()}{entry.data_image.render_html(_FILE_URL)}<ol>{''.join(items)}</ol>"


def _render_choices(field: ChoiceQuestion) -> str:
    """`MCVS` is vertical radio buttons, which Moodle shuffles again for each attempt."""
    options = [
        f"{'%0%' if choice.misconception else '='}{_escape_cloze(choice.text)}"
        f"#{_escape_cloze(choice.feedback)}"
        for choice in field.choices
    ]
    return f"MCVS:{'~'.join(options)}"


def _render_numbers(problem: ProblemData, field: NumberField) -> str:
    """Moodle uses the first option that matches, so the correct ones are first."""
    question, precision = field.question, field.question.precision
    anonymized = replace(
        problem, x=ProblemVariable("the middle column"), y=ProblemVariable("the last column")
    )
    options = [f"={_format_tolerance_range(value, precision)}#Correct." for value in field.accepted]
    options += [
        f"%0%{_format_tolerance_range(value, precision)}#{describe_mistake(name, anonymized, question)}"
        for name, value in field.mistakes
    ]
    return f"NUMERICAL:{'~'.join(options)}"


def _escape_cloze(text: str) -> str:
    return text.translate(_CLOZE_ESCAPES).replace("$", "$\u2060")


def _format_tolerance_range(value: Rational, precision: Precision) -> str:
    center = replace(precision, digits=precision.digits + _EXTRA_DIGITS).format_value(value)
    return f"{strip_trailing_zeros(center)}:{format_number(precision.compute_tolerance(value), INPUT_DIGITS)}"
