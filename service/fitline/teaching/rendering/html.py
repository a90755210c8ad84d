"""Renders a worked solution as HTML for a learning management system (LMS)."""

from collections.abc import Callable, Iterable
from html import escape

from fitline.teaching.solution_step import SolutionStep, SolutionTable

# An LMS parses braces as cloze fields, and `$$` or `\(` as math. An invisible word joiner splits the latter.
_LMS_ESCAPES = str.maketrans({"{": "(", "}": ")", "$": "$\u2060", "\\": "\\\u2060"})


def render_html(steps: Iterable[SolutionStep], render_math: Callable[[SolutionStep], str]) -> str:
    elements = []
    for step in steps:
        elements.append(f"<h4>{step.title}</h4>")
        elements += [f"<p>{escape_html(paragraph)}</p>" for paragraph in step.text.split("\n\n")]
        if step.table:
            elements.append(render_html_table(step.table))
        if step.latex:
            elements.append(f"<p>{render_math(step)}</p>")
    return "".join(elements)


def escape_html(text: str) -> str:
    return escape(text).translate(_LMS_ESCAPES)


def render_html_table(table: SolutionTable) -> str:
    header = "".join(f'<th scope="col">{escape_html(cell)}</th>' for cell in table.header)
    rows = "".join(
        f"<tr>{''.join(f'<td>{escape_html(cell)}</td>' for cell in row)}</tr>" for row in table.rows
    )
    return f'<table border="1" cellpadding="4"><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table>'
