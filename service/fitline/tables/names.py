"""Resolve column names, and select the default x and y columns."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import islice

from fitline.errors import AmbiguousColumnsError, FitlineError
from fitline.tables.table import ColumnSchema

_MAX_LISTED_NAMES = 30
_MAX_NORMALIZED_LENGTH = 1_000  # NFKC can expand a character 18-fold
_ANNOTATION_START = re.compile(r"[(\[|]")
_MAX_ANNOTATIONS = 5  # each one adds a copy of the name to the index


class NameIndex:
    """Looks up many names in time linear in their number."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._exact = {name: index for index, name in reversed(list(enumerate(names)))}

    def find_indexes(self, name: str) -> list[int]:
        """Match `name` exactly, or else ignoring case and spaces, or else ignoring a bracketed annotation."""
        if name in self._exact:
            return [self._exact[name]]
        key = normalize_name(name)
        return self._by_normalized_name.get(key) or self._by_short_name.get(key, [])

    @cached_property
    def _by_normalized_name(self) -> dict[str, list[int]]:
        return _index_keys({normalize_name(name)} for name in self._names)

    @cached_property
    def _by_short_name(self) -> dict[str, list[int]]:
        return _index_keys(_list_short_names(normalize_name(name)) for name in self._names)


def find_required_indexes(names: Sequence[str], required_names: Iterable[str]) -> list[int] | None:
    """Return the sorted indexes of `required_names`, or None unless each matches exactly one name."""
    matches = list(map(NameIndex(names).find_indexes, required_names))
    return sorted({index for (index,) in matches}) if all(len(match) == 1 for match in matches) else None


def find_columns(schemas: Sequence[ColumnSchema], names: Iterable[str], field: str) -> list[ColumnSchema]:
    """Return the schema that each of `names` matches."""
    index = NameIndex([schema.name for schema in schemas])
    return [_select_match(schemas, index.find_indexes(name), name, field) for name in names]


def find_column(schemas: Sequence[ColumnSchema], name: str, field: str) -> ColumnSchema:
    for schema in schemas:
        if schema.name == name:
            return schema
    return find_columns(schemas, [name], field)[0]


def _select_match(schemas: Sequence[ColumnSchema], indexes: list[int], name: str, field: str) -> ColumnSchema:
    matches = [schemas[index] for index in indexes]
    if len(matches) == 1:
        return matches[0]
    if matches:
        detail = f"`{name}` matches {format_column_names(matches)}. Set the full name as `{field}`."
        raise AmbiguousColumnsError(detail, field)
    suggestions = get_close_matches(name[:100], [schema.name[:100] for schema in schemas], 1)
    hint = f" Did you mean `{suggestions[0]}`?" if suggestions else ""
    detail = f"There is no column `{name[:100]}`.{hint} The columns are {format_column_names(schemas)}."
    raise FitlineError("unknown_column", detail, field)


def select_xy_columns(
    schemas: Sequence[ColumnSchema], x: str | None, y: str | None, reserved: Collection[str] = ()
) -> tuple[ColumnSchema, ColumnSchema]:
    """Return the x and y columns: those requested, else those named x and y, else the only candidates."""
    x_column = None if x is None else find_column(schemas, x, "x")
    y_column = None if y is None else find_column(schemas, y, "y")
    if x_column and y_column:
        return x_column, y_column
    unused = [
        schema for schema in schemas if schema.name not in reserved and schema not in (x_column, y_column)
    ]
    x_column, y_column = x_column or _find_by_name(unused, "x"), y_column or _find_by_name(unused, "y")
    unused = [schema for schema in unused if schema not in (x_column, y_column)]
    open_roles = [role for role, column in (("x", x_column), ("y", y_column)) if not column]
    candidates = [schema for schema in unused if schema.type == "number" and not schema.is_empty]
    if len(candidates) < len(open_roles) and not x_column:
        candidates = [schema for schema in unused if schema.type == "date"] + candidates
    if len(candidates) < len(open_roles):
        candidates = [schema for schema in unused if schema in candidates or schema.is_empty]
    if open_roles and (
        len(candidates) != len(open_roles) or (not y_column and candidates[-1].type == "date")
    ):
        raise _build_ambiguous_roles_error(schemas, candidates, open_roles)
    return x_column or candidates[0], y_column or candidates[-1]


def make_names_unique(names: Sequence[str | None]) -> list[str]:
    """Blank names become `column_3`, and a second `Score` becomes `Score (2)`."""
    unique: dict[str, None] = {}
    reserved = set(names)
    for number, original in enumerate(names, 1):
        name = base = original or f"column_{number}"
        copy_number = 1
        while name in unique or (name != original and name in reserved):
            copy_number += 1
            name = f"{base} ({copy_number})"
        unique[name] = None
    return list(unique)


def normalize_name(name: str) -> str:
    if len(name) > _MAX_NORMALIZED_LENGTH:
        return name
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def format_column_names(schemas: Sequence[ColumnSchema]) -> str:
    more = f" and {len(schemas) - _MAX_LISTED_NAMES} more" if len(schemas) > _MAX_LISTED_NAMES else ""
    return ", ".join(f"`{schema.name[:100]}`" for schema in schemas[:_MAX_LISTED_NAMES]) + more or "none"


def _list_short_names(name: str) -> set[str]:
    """`Midterm` for Canvas's `Midterm (90102)` and Moodle's `Quiz: Midterm (Real)`; `t` for NumPy's `# t`."""
    forms = {name, name.partition(": ")[2], name.removeprefix("# ")}
    prefixes = {
        form[: annotation.start()].rstrip()
        for form in forms
        for annotation in islice(_ANNOTATION_START.finditer(form), _MAX_ANNOTATIONS)
    }
    return (forms | prefixes) - {""}


def _index_keys(keys_by_index: Iterable[set[str]]) -> dict[str, list[int]]:
    indexes: dict[str, list[int]] = {}
    for index, keys in enumerate(keys_by_index):
        for key in keys:
            indexes.setdefault(key, []).append(index)
    return indexes


def _find_by_name(schemas: Sequence[ColumnSchema], name: str) -> ColumnSchema | None:
    matches = [schema for schema in schemas if schema.name == name]
    matches = matches or [schema for schema in schemas if normalize_name(schema.name) == name]
    return matches[0] if len(matches) == 1 else None


def _build_ambiguous_roles_error(
    schemas: Sequence[ColumnSchema], candidates: Sequence[ColumnSchema], roles: list[str]
) -> FitlineError:
    hint = (
        f"Name the column{'s' * (len(roles) > 1)} to use with {' and '.join(f'`{role}`' for role in roles)}."
    )
    if len(candidates) >= len(roles):
        detail = f"{hint} The candidates are {format_column_names(candidates)}."
    else:
        numeric_names = format_column_names([schema for schema in schemas if schema.type == "number"])
        detail = f"Too few columns hold numbers ({numeric_names}). {hint}"
        detail += f" The columns are {format_column_names(schemas)}."
    return AmbiguousColumnsError(detail, *roles)
