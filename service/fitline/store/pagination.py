"""Keyset pagination, oldest first."""

import re
from collections.abc import Sequence
from typing import Any

from sqlalchemy import BigInteger, Connection, Row, Select, Table, tuple_, type_coerce

from fitline.errors import FitlineError

_PAGE_TOKEN_PATTERN = re.compile(r"([0-9]{1,18})-([0-9a-f]{24})")


def fetch_page(
    connection: Connection, query: Select[*tuple[Any, ...]], table: Table, after: str | None, limit: int
) -> tuple[Sequence[Row[*tuple[Any, ...]]], str | None]:
    """Return a page of rows, and the next page's token if there is one. `table` has `created_at` and `id`."""
    timestamp = type_coerce(table.c.created_at, BigInteger)
    query = query.add_columns(timestamp.label("timestamp")).order_by(table.c.created_at, table.c.id)
    if after is not None:
        if not (token := _PAGE_TOKEN_PATTERN.fullmatch(after)):
            raise FitlineError("invalid_input", "`after` must be the `next` of the previous page.", "after")
        query = query.where(tuple_(timestamp, table.c.id) > (int(token[1]), token[2]))
    rows = connection.execute(query.limit(limit + 1)).all()
    next_token = f"{rows[limit - 1].timestamp}-{rows[limit - 1].id}" if len(rows) > limit else None
    return rows[:limit], next_token
