"""Renders a worked solution as a LaTeX document that a basic TeX installation compiles."""

import unicodedata
from collections.abc import Sequence

from fitline.teaching.solution_step import DOCUMENT_TITLE, SolutionStep, SolutionTable

_MATH_COMMANDS = {
    "−": "-", "×": r"\times", "≈": r"\approx", "√": r"\surd", "²": "^2", "³": "^3", "₂": "_2", "°": r"^\circ",
    "Σ": r"\Sigma", "Δ": r"\Delta", "Ω": r"\Omega", "α": r"\alpha", "β": r"\beta", "λ": r"\lambda",
    "μ": r"\mu", "µ": r"\mu", "σ": r"\sigma", "·": r"\cdot", "ȳ": r"\bar{y}", "ŷ": r"\hat{y}", "<": "<",
    ">": ">", "|": "|", "~": r"\sim", "\\": r"\backslash", "{": r"\{", "}": r"\}",
}  # fmt: skip
_ESCAPES = str.maketrans(
    {character: rf"\ensuremath{{{command}}}" for character, command in _MATH_COMMANDS.items()}
    | {character: f"\\{character}" for character in "#%&_"}
    | {
        "$": r"{\char36}",
        "^": r"\^{}",
        '"': "''",
        "`": "{`}",
        "“": "``",
        "”": "''",
        "’": "'",
        "…": r"\dots{}",
    }
)
# pdfTeX's default fonts support these accents on a Latin letter, and these other characters.
_ACCENT_COMMANDS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_SUPPORTED_CHARACTERS = "ßæÆœŒøØłŁı¿¡–—‘£€¥"

_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,graphicx,iftex}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\sloppy
% Scales down a table or a formula that is wider than the page.
\newcommand{\fitted}[1]{\begin{center}\sbox0{#1}%
  \ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi\end{center}}
"""


def render_latex(steps: Sequence[SolutionStep]) -> str:
    blocks = [rf"\section*{{{DOCUMENT_TITLE}}}"]
    for number, step in enumerate(steps, 1):
        blocks += [rf"\subsection*{{{number}. {_escape_latex(step.title)}}}", _escape_latex(step.text)]
        if step.table:
            blocks.append(_render_table(step.table))
        if step.latex:
            blocks.append(f"\\fitted{{$\\displaystyle\n{step.latex}$}}")
    body = "\n\n".join(blocks)
    return f"{_PREAMBLE}{_declare_characters(body)}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


def _escape_latex(text: str) -> str:
    escaped = unicodedata.normalize("NFC", text).translate(_ESCAPES)
    return escaped.replace("x̄", r"\ensuremath{\bar{x}}").replace("x̂", r"\ensuremath{\hat{x}}")


def _render_table(table: SolutionTable) -> str:
    header, *rows = (" & ".join(map(_escape_latex, row)) + r" \\" for row in (table.header, *table.rows))
    lines = [
        rf"\begin{{tabular}}{{{'r' * len(table.header)}}}",
        header,
        r"\hline",
        *rows[:-1],
        r"\hline",
        rows[-1],
    ]
    return "\\fitted{" + "\n".join(lines) + "\n\\end{tabular}}"


def _declare_characters(body: str) -> str:
    """Declare each unsupported character in `body`: pdfTeX, unlike other engines, fails on one."""
    lines = [
        rf"\DeclareUnicodeCharacter{{{ord(character):04X}}}{{{_build_fallback(character)}}}"
        for character in sorted(set(body))
        if not character.isascii() and character not in _SUPPORTED_CHARACTERS
    ]
    return "\n".join([r"\ifpdftex", *lines, "\\fi\n"]) if lines else ""


def _build_fallback(character: str) -> str:
    decomposed = unicodedata.normalize("NFD", character)
    base, combining_mark = decomposed[0], decomposed[1:]
    if base.isascii() and base.isalpha() and combining_mark in _ACCENT_COMMANDS:
        return f"\\{_ACCENT_COMMANDS[combining_mark]}{{{base}}}"
    return f"[U+{ord(character):04X}]"
