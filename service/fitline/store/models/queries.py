"""Queries on saved models. Each takes a workspace id, which isolates workspaces from each other."""

from datetime import datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, Executable, Row, bindparam, select

from fitline.errors import NotFoundError
from fitline.store.database import Database
from fitline.store.idempotency import delete_stored_responses
from fitline.store.ids import is_valid_id
from fitline.store.models.tables import models
from fitline.store.pagination import fetch_page


class Model(Struct, frozen=True):
    """`dataset` and `dataset_revision` are null unless it was fitted to a dataset, which it outlives."""

    id: str
    name: str | None
    formula: str
    n: int
    dataset: str | None
    dataset_revision: int | None
    created_at: datetime


_IN_WORKSPACE = models.c.workspace_id == bindparam("workspace")
_MATCHES_MODEL = _IN_WORKSPACE & (models.c.id == bindparam("model"))
_SELECT_MODELS = select(*models.c[Model.__struct_fields__])
_SELECT_MODEL = _SELECT_MODELS.where(_MATCHES_MODEL)
_SELECT_ID = select(models.c.id).where(_MATCHES_MODEL)
_SELECT_BODY = select(models.c.body).where(_MATCHES_MODEL)
_DELETE_MODEL = models.delete().where(_MATCHES_MODEL).returning(models.c.id)


def insert_model(connection: Connection, workspace_id: int, model: Model, body: bytes) -> None:
    connection.execute(models.insert(), asdict(model) | {"workspace_id": workspace_id, "body": body})


def get_model(database: Database, workspace_id: int, model_id: str) -> Model:
    return Model(*_fetch_model_row(database, _SELECT_MODEL, workspace_id, model_id))


def validate_model_exists(database: Database, workspace_id: int, model_id: str) -> None:
    _fetch_model_row(database, _SELECT_ID, workspace_id, model_id)


def get_model_body(database: Database, workspace_id: int, model_id: str) -> bytes:
    return bytes(_fetch_model_row(database, _SELECT_BODY, workspace_id, model_id).body)


def list_models(
    connection: Connection, workspace_id: int, name: str | None, after: str | None, limit: int
) -> tuple[list[Model], str | None]:
    """Return a page of models, oldest first, and the token of the next page if there is one."""
    query = _SELECT_MODELS.where(_IN_WORKSPACE).params(workspace=workspace_id)
    if name is not None:
        query = query.where(models.c.name == name)
    rows, next_token = fetch_page(connection, query, models, after, limit)
    return [Model(*row[: len(Model.__struct_fields__)]) for row in rows], next_token


def delete_model(connection: Connection, workspace_id: int, model_id: str) -> None:
    parameters = {"workspace": workspace_id, "model": model_id}
    if not (is_valid_id(model_id) and connection.execute(_DELETE_MODEL, parameters).first()):
        raise _build_not_found_error()
    delete_stored_responses(connection, model_id)


def _fetch_model_row(
    database: Database, query: Executable, workspace_id: int, model_id: str
) -> Row[*tuple[Any, ...]]:
    parameters = {"workspace": workspace_id, "model": model_id}
    if not (is_valid_id(model_id) and (row := database.fetch_first(query, parameters))):
        raise _build_not_found_error()
    return row


def _build_not_found_error() -> NotFoundError:
    return NotFoundError("This key's workspace has no such model. `GET /models` lists them.")
