"""Helpers that build a table and inspect it."""

import pytest

from fitline.errors import FitlineError
from fitline.limits import Limits
from fitline.tables.cell_formatting import to_json_values
from fitline.tables.cells import get_fit_values
from fitline.tables.file_options import FileOptions
from fitline.tables.readers.dispatch import read_file
from fitline.tables.readers.json_forms import build_table_from_json
from fitline.tables.table import Conventions

LIMITS = Limits()


def read_table(file, limits=LIMITS, decimal_mark=None, date_order=None, **options):
    body = file.encode() if isinstance(file, str) else file
    return read_file(body, FileOptions(Conventions(decimal_mark, date_order), **options), limits)


def read_column(*cells, other_cell="1", delimiter="\t", **options):
    """Read a file with `cells` in the column `v`, and `other_cell` in every row of the column `w`."""
    rows = "".join(f'"{cell}"{delimiter}"{other_cell}"\n' for cell in cells)
    return read_table(f"v{delimiter}w\n{rows}", **options)


def build_json_table(**body):
    return build_table_from_json(body, LIMITS)[0]


def get_values(table):
    return {column.schema.name: to_json_values(column) for column in table.columns}


def get_schemas(table):
    return [column.schema for column in table.columns]


def get_note(table, code):
    return next((note.message for note in table.notes if note.code == code), None)


def get_numbers(table, name, **conventions):
    column = next(column for column in table.columns if column.schema.name == name)
    return get_fit_values(column, table.rows, Conventions(**conventions)).tolist()


def capture_error(function, *arguments, **options):
    with pytest.raises(FitlineError) as raised:
        function(*arguments, **options)
    return raised.value
