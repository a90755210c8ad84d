"""Find the missing-value codes that a preamble or footer declares, as in `(-99.99 missing data)`."""

import re
from collections.abc import Iterable, Sequence

import pyarrow as pa
from msgspec.structs import replace

from fitline.tables.layout.data_block import LEADING_COLUMN_COUNT, MAX_COMMENT_LINES
from fitline.tables.table import AS_WRITTEN, Conventions

_KEYWORD = r"(?:missing|no[ _]?data|fill[ _]?value|not available)"
_NUMBER_END = r"(?![.,]?[0-9]|\s?%|\w)"
_NEGATIVE = rf"(-[0-9]+(?:\.[0-9]+)?){_NUMBER_END}"
# Codes that are seldom measurements need only share a sentence with the keyword.
_SENTINEL = re.compile(
    rf"(?<![\w.,-])(?:-9(?:9+(?:[.,][09]+)?|[.,]99+0*)|999+(?:[.,][09]+)?|99[.,]9+0*|-3276[78]){_NUMBER_END}"
)
# Any other number must be assigned. A positive one needs wording that excludes a count: `Missing values: 3`.
_DEFINITION = (
    rf"{_KEYWORD}(?:(?:[ _](?:values?|data))?(?: is| are)? (?:coded|denoted|indicated|marked|represented)"
    r" (?:as|by|with)|(?:[ _](?:value|code|flag)|(?<=value))\s*[:=])"
)
_ASSIGNMENT = re.compile(
    rf"{_KEYWORD}(?:[ _](?:values?|data|codes?|flag))*\s*(?:[:=]|is |are |\s)\s*{_NEGATIVE}"
    rf"|(?<![\w.]){_NEGATIVE}\s*(?:=|means|indicates|denotes|\s)\s*{_KEYWORD}"
    rf"|{_DEFINITION}\s*(-?[0-9]+(?:\.[0-9]+)?(?:e[-+]?[0-9]+)?){_NUMBER_END}",
    re.IGNORECASE,
)
_MAX_DISTANCE = 80


def add_declared_codes(
    conventions: Conventions, cells: pa.Table, line_indexes: Sequence[int], section: str
) -> tuple[Conventions, list[str]]:
    """Add the codes declared in the ascending `line_indexes`. Return a remark too if there are any."""
    if not line_indexes or AS_WRITTEN in conventions.missing:
        return conventions, []
    span = cells.slice(line_indexes[0], min(line_indexes[-1] + 1 - line_indexes[0], MAX_COMMENT_LINES))
    rows = zip(*(column.to_pylist() for column in span.columns[:LEADING_COLUMN_COUNT]), strict=True)
    codes = _find_codes(" ".join(filter(None, row))[:1000] for row in rows)
    remark = f"The {section} declares {', '.join(f'`{code}`' for code in codes)} as missing."
    return replace(conventions, missing=(*conventions.missing, *codes)), [remark] if codes else []


def _find_codes(lines: Iterable[str]) -> tuple[str, ...]:
    # A sentence may continue on the next line, in lower case or with the code.
    text = re.sub(r"\n(?=[a-z]|-?9)", " ", "\n".join(line.lstrip("#% ") for line in lines))
    codes = []
    for sentence in re.split(r"\n|\.\s", text):
        for keyword in re.finditer(_KEYWORD, sentence, re.IGNORECASE):
            start, end = keyword.start() - _MAX_DISTANCE, keyword.end() + _MAX_DISTANCE
            codes += [match[0] for match in _SENTINEL.finditer(sentence) if start < match.start() < end]
        codes += [match[1] or match[2] or match[3] for match in _ASSIGNMENT.finditer(sentence)]
    return tuple(dict.fromkeys(codes))[:10]
