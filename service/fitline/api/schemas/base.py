"""The base class of the request schemas, and the function that loads parameters with one."""

import difflib
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from typing import Any

from marshmallow import EXCLUDE, Schema, ValidationError, fields, missing, post_load, pre_load
from marshmallow.exceptions import SCHEMA

from fitline.errors import FitlineError

MAX_NAME_LENGTH = 100
_MAX_REPORTED_ERRORS = 10
# One transposition in four letters scores 0.75. difflib's default of 0.6 matches `at` with `last`.
_MIN_SIMILARITY = 0.75
_MIN_ABBREVIATION_LENGTH = 3

type Params = dict[str, Any]


class OptionsSchema[Options](Schema):
    """Loads into the dataclass `options_class`, whose defaults apply to omitted fields."""

    options_class: type[Options]

    class Meta:
        # `reject_unknown_names` has already checked them.
        unknown = EXCLUDE

    def on_bind_field(self, field_name: str, field: fields.Field[Any]) -> None:
        """Copy each default from the dataclass, so that validators and the OpenAPI spec see it too."""
        if field.required:
            field.error_messages = field.error_messages | {
                "required": f"Required. {field.metadata['description']}"
            }
        elif field.load_default is missing:
            field.load_default = getattr(self.options_class, field_name)
            field.allow_none = field.load_default is None

    @pre_load
    def reject_unknown_names(self, params: Any, **_: Any) -> Params:
        """Unlike `unknown=RAISE`, this suggests a name, and bounds the size of the error."""
        if not isinstance(params, dict):
            raise ValidationError("Must be a JSON object.")
        unknown_names = (name[:MAX_NAME_LENGTH] for name in params if name not in self.fields)
        if names := list(islice(unknown_names, _MAX_REPORTED_ERRORS)):
            raise ValidationError({name: [self._describe_unknown_name(name)] for name in names})
        return params

    @post_load
    def build_options(self, data: Params, **_: Any) -> Options:
        return self.options_class(**data)

    def _describe_unknown_name(self, name: str) -> str:
        match, other_use = self._find_similar_name(name.lower()), self.describe_other_use(name)
        valid_options = f"Valid options: {', '.join(sorted(self.fields)) or 'none'}."
        return f"{other_use or 'Unknown option.'} {f'Did you mean `{match}`?' if match else valid_options}"

    def describe_other_use(self, name: str) -> str | None:
        """Return a sentence on where `name`, which this schema lacks, is a valid option."""
        return None

    def _find_similar_name(self, name: str) -> str | None:
        """Match a misspelling, such as `aplha`, or else an abbreviation, such as `conf`."""
        matches = difflib.get_close_matches(name, list(self.fields), 1, _MIN_SIMILARITY)
        if not matches and len(name) >= _MIN_ABBREVIATION_LENGTH:
            matches = [field for field in self.fields if field.startswith(name)]
        return next(iter(matches), None)


type SchemaClass = type[OptionsSchema[Any]]


@cache
def get_schema(schema_class: SchemaClass) -> OptionsSchema[Any]:
    """The shared instance. Constructing a schema copies all of its fields."""
    return schema_class()


def load_options[Options](schema_class: type[OptionsSchema[Options]], params: Mapping[str, Any]) -> Options:
    """Validate `params`. A failure is `invalid_input`, with `errors` keyed by each field's dotted path."""
    try:
        options: Options = get_schema(schema_class).load(params) if params else _load_defaults(schema_class)
    except ValidationError as error:
        errors = dict(islice(_flatten_messages(error.messages), _MAX_REPORTED_ERRORS))
        detail = " ".join(f"`{path}`: {' '.join(messages)}" for path, messages in errors.items())
        raise FitlineError("invalid_input", detail, errors=errors) from None
    return options


@cache
def _load_defaults(schema_class: SchemaClass) -> Any:
    """Most requests have no options, and the dataclasses are frozen, so one instance serves them all."""
    return get_schema(schema_class).load({})


def _flatten_messages(messages: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, list[str]]]:
    """Yield each field's dotted path and its messages."""
    if not isinstance(messages, dict):
        yield ".".join(path), messages
        return
    for key, nested_messages in messages.items():
        # marshmallow reports an error in a nested object as a whole under SCHEMA.
        yield from _flatten_messages(nested_messages, path if path and key == SCHEMA else (*path, str(key)))
