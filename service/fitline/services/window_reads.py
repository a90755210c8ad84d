"""Read only the chunks of a stored dataset that overlap a `window`."""

import math

import numpy as np

from fitline.analyses.planning.read_plan import ReadPlan
from fitline.formula.filter_matching import FilterMatcher
from fitline.formula.window import compute_window_start
from fitline.numerics.budget import Budget
from fitline.store.database import Connection
from fitline.store.datasets.chunks import ChunkRepository
from fitline.store.datasets.records import DatasetRecord
from fitline.tables.cells import parse_numbers
from fitline.tables.operations import concatenate_tables, get_column, take_rows
from fitline.tables.table import Table


def read_window(
    connection: Connection, record: DatasetRecord, plan: ReadPlan, budget: Budget, max_rows: float = math.inf
) -> Table | None:
    """Return a superset of the window's rows, or None if that takes more than `max_rows`.

    The window ends at the largest x that `where`, `exclude_rows` and `missing` leave, so chunks are read in
    descending order of their largest x, until one lies wholly before the window.
    """
    assert plan.window
    x, width, options = plan.window.x, plan.window.width, plan.window.options
    repository, schemas = ChunkRepository(connection, record), record.schema.column_schemas
    matcher = FilterMatcher(options.where, schemas, options.conventions, budget) if options.where else None
    tables, row_count, start = [], 0, -math.inf
    for first_row, maximum in repository.list_maxima(x.name):
        if maximum < start:
            break
        chunk_list = repository.list_chunks(first_row, first_row)
        if (row_count := row_count + chunk_list[0].row_count) > max_rows:
            return None
        table = repository.read_table(chunk_list, plan.columns)
        tables.append((first_row, table))
        if matcher:
            table = take_rows(table, matcher.match_rows(table))
        if options.exclude_rows:
            table = take_rows(table, ~np.isin(table.rows, options.exclude_rows))
        x_values = parse_numbers(get_column(table, x.name), table.rows, options.conventions)
        if (end := float(np.fmax.reduce(x_values, initial=-np.inf))) > -math.inf:
            start = max(start, compute_window_start(end, width))
    parts = [table for _, table in sorted(tables)]
    return concatenate_tables(parts) if parts else repository.read_table([], plan.columns)
