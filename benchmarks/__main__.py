"""`python -m benchmarks [all | SECTION [CASE …]]` prints the tables of docs/performance.md.

Without arguments, it runs only the headline rows.
"""

import os
import sys
from importlib import import_module

SECTIONS = (
    "inline",
    "rows",
    "stored",
    "formulas",
    "models",
    "trends",
    "scale",
    "analyses",
    "files",
    "startup",
    "spark",
)
# The cases of each section. An empty list means all of them.
HEADLINE_CASES = {"inline": [], "rows": [], "stored": [], "formulas": ["long"], "trends": ["trends"]}

# Peers get one core, as the servers do. NumPy reads this as it is imported.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

match sys.argv[1:]:
    case []:
        cases_by_section = HEADLINE_CASES
    case ["all"]:
        cases_by_section = {section: [] for section in SECTIONS}
    case [section, *cases] if section in SECTIONS:
        cases_by_section = {section: cases}
    case _:
        sys.exit(f"Expected no argument, `all`, or one of these sections: {', '.join(SECTIONS)}.")
for section, cases in cases_by_section.items():
    import_module(f"benchmarks.{section}").run_benchmark(*([cases] if cases else []))
