"""Exports a quiz as QTI 1.2 for Canvas: a group for each field, with an item for each variant."""

import io
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from fitline.errors import FitlineError
from fitline.teaching.concepts.multiple_choice import ChoiceQuestion
from fitline.teaching.export.fields import QuizField
from fitline.teaching.export.qti_items import add_metadata_fields, populate_item
from fitline.teaching.export.quiz import Quiz, QuizEntry
from fitline.teaching.export.xml_builder import add_element, serialize_xml
from fitline.teaching.question_types import get_label
from fitline.teaching.rendering.html import escape_html, render_html
from fitline.teaching.solution_step import SolutionStep

_QTI_NAMESPACE = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_MANIFEST_NAMESPACE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_FILE_DIRECTORY = "fitline_files"
_FILE_URL = f"$IMS-CC-FILEBASE$/{_FILE_DIRECTORY}"
# Canvas replaces a question of over 16,384 characters, and cannot edit one with feedback of over 5,120.
# It rewrites links and markup on import, so these leave a margin.
_MAX_QUESTION_LENGTH, _MAX_FEEDBACK_LENGTH = 15_500, 4_900


def export_qti_package(quiz: Quiz) -> bytes:
    name = f"fitline_{quiz.id}"
    files: dict[str, bytes] = {}
    assessment = _build_assessment(quiz, name, files)
    manifest = Element("manifest", identifier=f"{name}_manifest", xmlns=_MANIFEST_NAMESPACE)
    metadata = add_element(manifest, "metadata")
    add_element(metadata, "schema", "IMS Content")
    add_element(metadata, "schemaversion", "1.1.3")
    add_element(manifest, "organizations")
    resources = add_element(manifest, "resources")
    resource = add_element(resources, "resource", identifier=name, type="imsqti_xmlv1p2")
    add_element(resource, "file", href=f"{name}/{name}.xml")
    files = {f"{_FILE_DIRECTORY}/{file_name}": content for file_name, content in files.items()}
    for index, path in enumerate(files):
        resource = add_element(
            resources, "resource", identifier=f"{name}_f{index}", type="webcontent", href=path
        )
        add_element(resource, "file", href=path)
    documents = {"imsmanifest.xml": serialize_xml(manifest), f"{name}/{name}.xml": serialize_xml(assessment)}
    package = io.BytesIO()
    with ZipFile(package, "w") as archive:
        for path, content in (documents | files).items():
            archive.writestr(ZipInfo(path), content, ZIP_DEFLATED)
    return package.getvalue()


def _build_assessment(quiz: Quiz, name: str, files: dict[str, bytes]) -> Element:
    """Add each file that an item links to to `files`."""
    root = Element("questestinterop", xmlns=_QTI_NAMESPACE)
    assessment = add_element(root, "assessment", ident=name, title=quiz.name)
    max_attempts = str(quiz.plan.max_attempts or "unlimited")
    add_metadata_fields(add_element(assessment, "qtimetadata"), cc_maxattempts=max_attempts)
    section = add_element(assessment, "section", ident="root_section")
    # Each group selects its item independently, so each item includes its variant's data.
    story, tables = quiz.render_story(), [entry.render_data_table() for entry in quiz.entries]
    for index, fields in enumerate(zip(*(entry.fields for entry in quiz.entries), strict=True)):
        if not (first := next(filter(None, fields), None)):
            continue
        label = get_label(first.quantity) if isinstance(first, ChoiceQuestion) else first.label
        ident, title = f"{name}_q{index + 1}", f"Question {index + 1}: {label}"
        group = add_element(section, "section", ident=ident, title=title)
        selection = add_element(group, "selection_ordering/selection")
        add_element(selection, "selection_number", "1")
        add_element(selection, "selection_extension/points_per_item", str(float(first.weight)))
        for number, (entry, table, field) in enumerate(zip(quiz.entries, tables, fields, strict=True), 1):
            if field:
                item = add_element(
                    group, "item", ident=f"{ident}_v{number}", title=f"{title}, variant {number}"
                )
                question_html = _render_question(entry, index, field, story, table, files)
                populate_item(
                    item, field, question_html, _render_solution(quiz.build_solution(entry, [field]))
                )
    return root


def _render_question(
    entry: QuizEntry, index: int, field: QuizField, story: str, table: str, files: dict[str, bytes]
) -> str:
    """Link to the data as a CSV file if `table` would make the question too long."""
    ending = f"{entry.data_image.render_html(_FILE_URL)}<p>{escape_html(field.prompt)}</p>"
    files[entry.data_image.name] = entry.data_image.png
    if image := entry.field_images.get(index):
        ending += image.render_html(_FILE_URL)
        files[image.name] = image.png
    if len(html := story + table + ending) <= _MAX_QUESTION_LENGTH:
        return html
    file_name, problem = entry.data_image.name.replace(".png", ".csv"), entry.variant.problem_data
    if file_name not in files:
        rows = [["row", "x", "y"], *entry.format_data_rows()]
        files[file_name] = "".join(f"{','.join(row)}\r\n" for row in rows).replace("−", "-").encode()
    variables = escape_html(f"x is {problem.x.label}, and y is {problem.y.label}.")
    html = f'{story}<p><a href="{_FILE_URL}/{file_name}">Download the data</a>. {variables}</p>{ending}'
    if len(html) > _MAX_QUESTION_LENGTH:
        detail = f"Question {index + 1} is too long for Canvas. Shorten the `story` or its `prompt`."
        raise FitlineError("invalid_input", detail, "format")
    return html


def _render_solution(steps: list[SolutionStep]) -> str:
    """The answer key, then as many of the final steps as fit. Those restate the values that they use."""
    fragments = [render_html([step], _render_mathml) for step in steps]
    while sum(map(len, fragments)) > _MAX_FEEDBACK_LENGTH:
        del fragments[min(1, len(fragments) - 1)]
    return "".join(fragments)


def _render_mathml(step: SolutionStep) -> str:
    """Put each line in its own paragraph, because there is no style sheet to space them."""
    return step.mathml.replace("</math><math", "</math></p><p><math")
