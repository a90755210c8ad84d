"""The stored data of the spec's examples. Each example on a dataset runs on the one created from these."""

from collections.abc import Mapping
from typing import Any

from fitline.tables.readers.json_forms import DATA_KEYS

EXAMPLE_COLUMNS = {
    "hours": [1, 2, 3, 4, 5, 6, 7, 8],
    "score": [52, 61, 64, 75, 78, 80, 93, 95],
    "sleep": [6, 8, 7, 9, 7, 5, 8, 6],
    "section": list("ABABABAB"),
}
PATH_EXAMPLES: dict[str, Any] = {"row": 1, "learner": "learner-1"}
# The options that name columns, with values from EXAMPLE_COLUMNS.
_COLUMN_OPTIONS = {"group_by": "section", "controls": ["sleep"], "formula": "score ~ hours + sleep"}


def adapt_to_example_dataset(inline_example: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options of an inline analysis's example, without its data."""
    return {
        name: _COLUMN_OPTIONS.get(name, value)
        for name, value in inline_example.items()
        if name not in DATA_KEYS
    }
