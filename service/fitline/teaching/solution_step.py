"""One step of a worked solution, as the renderers and the JSON response take it."""

from msgspec import Struct

DOCUMENT_TITLE = "Least-squares line: worked solution"


class SolutionTable(Struct, frozen=True):
    header: list[str]
    rows: list[list[str]]


class SolutionStep(Struct, frozen=True):
    """Display the plain `text`, then `table` unless it is null, then `latex` or `mathml` unless empty."""

    title: str
    text: str
    latex: str
    mathml: str
    table: SolutionTable | None
