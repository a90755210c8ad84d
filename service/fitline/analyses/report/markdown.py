"""Render a report as GitHub Flavored Markdown."""

import re

from fitline.analyses.report.blocks import (
    Block,
    BulletList,
    Equation,
    Paragraph,
    Report,
    Table,
    split_code_spans,
)
from fitline.formatting import escape_markdown, replace_unprintable


def render_markdown(report: Report) -> str:
    parts = [f"# {_escape_line(report.title)}"]
    for section in report.sections:
        parts += [f"## {section.title}", *map(_render_block, section.blocks)]
    return "\n\n".join(parts) + "\n"


def _render_block(block: Block) -> str:
    match block:
        case Paragraph(text):
            return _render_inline(text)
        case Equation(text):
            # An indented code block has no closing delimiter for a name to imitate.
            return f"    {replace_unprintable(text)}"
        case BulletList(items):
            return "\n".join(f"- {_render_inline(item)}" for item in items)
        case Table():
            return _render_table(block)


def _render_inline(text: str) -> str:
    return "".join(
        _render_code_span(segment) if is_code else _escape_line(segment)
        for segment, is_code in split_code_spans(text)
    )


def _render_code_span(code: str) -> str:
    """The delimiter is longer than any run of backticks in `code`. Markdown strips the padding."""
    run_length = max(map(len, re.findall("`+", code)), default=0)
    delimiter, padding = "`" * (run_length + 1), " " * bool(run_length)
    return f"{delimiter}{padding}{replace_unprintable(code)}{padding}{delimiter}"


def _render_table(table: Table) -> str:
    rows = [
        [_escape_line(column.header) for column in table.columns],
        ["--:" if column.is_numeric else ":--" for column in table.columns],
    ]
    for index, row in enumerate(table.rows):
        label, *cells = map(_escape_line, row)
        rows.append(["&emsp;" * (index in table.indented_rows) + label, *cells])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _escape_line(text: str) -> str:
    return escape_markdown(replace_unprintable(text))
