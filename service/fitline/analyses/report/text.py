"""Render a report as plain text, for a terminal."""

import re
import textwrap
import unicodedata

from fitline.analyses.report.blocks import Block, BulletList, Equation, Paragraph, Report, Table
from fitline.formatting import replace_unprintable

_LINE_WIDTH = 100
_INDENT = "  "
# A longer cell gets a line of its own, so that one long name does not widen every row.
_MAX_CELL_WIDTH = 40
# The spaces at which no line breaks: around a relation, and within a term of an equation.
_RELATION_SPACE, _TERM_SPACE = re.compile(" (?=[<=] )|(?<= [<=]) "), re.compile(" (?![-+] )")


def render_text(report: Report) -> str:
    parts = [_underline_heading(report.title, "=")]
    for section in report.sections:
        blocks = "\n\n".join(map(_render_block, section.blocks))
        parts.append(f"{_underline_heading(section.title, '-')}\n{blocks}")
    return "\n\n".join(parts) + "\n"


def _underline_heading(heading: str, character: str) -> str:
    return f"{_wrap_text(heading)}\n{character * min(_measure_width(heading), _LINE_WIDTH)}"


def _render_block(block: Block) -> str:
    match block:
        case Paragraph(text):
            return _wrap_text(text)
        case Equation(text):
            return _wrap_text(text, 2 * _INDENT, _TERM_SPACE)
        case BulletList(items):
            return "\n".join(_wrap_text(f"- {item}", subsequent_indent=_INDENT) for item in items)
        case Table():
            return _render_table(block)


def _wrap_text(text: str, subsequent_indent: str = "", fixed_space: re.Pattern[str] = _RELATION_SPACE) -> str:
    return textwrap.fill(
        fixed_space.sub("\0", replace_unprintable(text)),
        _LINE_WIDTH,
        subsequent_indent=subsequent_indent,
        break_long_words=False,
        break_on_hyphens=False,
    ).replace("\0", " ")


def _render_table(table: Table) -> str:
    rows = [[column.header for column in table.columns]]
    rows += [
        [_INDENT * (index in table.indented_rows) + label, *cells]
        for index, (label, *cells) in enumerate(table.rows)
    ]
    rows = [list(map(replace_unprintable, row)) for row in rows]
    widths = [
        max((width for width in map(_measure_width, cells) if width <= _MAX_CELL_WIDTH), default=0)
        for cells in zip(*rows, strict=True)
    ]
    lines = []
    for row in rows:
        if _measure_width(row[0]) > _MAX_CELL_WIDTH:
            lines.append(row[0])
            row[0] = ""
        cells = (
            _pad_cell(cell, width, column.is_numeric)
            for cell, width, column in zip(row, widths, table.columns, strict=True)
        )
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)


def _pad_cell(cell: str, width: int, aligns_right: bool) -> str:
    padding = " " * (width - _measure_width(cell))
    return padding + cell if aligns_right else cell + padding


def _measure_width(text: str) -> int:
    """In terminal columns: two for an East Asian wide character, and none for a combining mark."""
    if text.isascii():
        return len(text)
    return sum(
        1 + (unicodedata.east_asian_width(character) in ("W", "F"))
        for character in text
        if not unicodedata.combining(character)
    )
