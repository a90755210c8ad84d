"""Rendering of solutions as MathML, LaTeX, Markdown and HTML."""
