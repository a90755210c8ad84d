"""Renders a worked solution as Markdown."""

from collections.abc import Sequence

from fitline.formatting import escape_markdown
from fitline.teaching.solution_step import DOCUMENT_TITLE, SolutionStep


def render_markdown(steps: Sequence[SolutionStep]) -> str:
    blocks = [f"# {DOCUMENT_TITLE}"]
    for number, step in enumerate(steps, 1):
        blocks += [f"## {number}. {step.title}", escape_markdown(step.text)]
        if table := step.table:
            rows = [table.header, ["--:"] * len(table.header), *table.rows]
            blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
        if step.latex:
            blocks.append(f"$$\n{step.latex}\n$$")
    return "\n\n".join(blocks) + "\n"
