"""The content of a report, independent of format. Every string is plain text, which a renderer escapes."""

import re

from msgspec import Struct

# A span starts and ends a word, so it can hold a quoted name, as `I(`a b`^2)` does.
_CODE_SPAN = re.compile(r"(?<!\S)`(.+?)`(?=[\s.,:;]|$)", re.DOTALL)


class Paragraph(Struct, frozen=True):
    """As in a note's message, backticks enclose names and options."""

    text: str


class BulletList(Struct, frozen=True):
    """Each item is the text of a `Paragraph`."""

    items: list[str]


class Equation(Struct, frozen=True):
    """An equation, formula or filter, which is shown verbatim."""

    text: str


class TableColumn(Struct, frozen=True):
    header: str
    cells: list[str]
    # Numbers are aligned right and never wrapped. Text is aligned left.
    is_numeric: bool = True


class Table(Struct, frozen=True):
    columns: list[TableColumn]
    # The indices of the rows that are parts of an earlier row.
    indented_rows: range = range(0)

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))


type Block = Paragraph | BulletList | Equation | Table


class Section(Struct, frozen=True):
    title: str
    blocks: list[Block]


class Report(Struct, frozen=True):
    title: str
    sections: list[Section]


def split_code_spans(text: str) -> list[tuple[str, bool]]:
    """Return each segment of `text`, and whether backticks enclosed it."""
    return [(segment, bool(index % 2)) for index, segment in enumerate(_CODE_SPAN.split(text))]
