"""Storage of idempotency keys and the first response to each."""

from datetime import timedelta

import msgspec
from msgspec import Struct
from sqlalchemy import Column, Connection, Executable, ForeignKey, Table, Text, bindparam, select, tuple_

from fitline.errors import FitlineError
from fitline.store.api_keys import workspaces
from fitline.store.engines import DIALECTS, Dialect
from fitline.store.metadata import UtcTimestamp, get_utc_now, metadata

RETENTION = timedelta(days=1)
# Each new key deletes up to this many expired keys, so that the table needs no cleanup job.
_CLEANUP_BATCH_SIZE = 10

idempotency_keys = Table(
    "idempotency_keys",
    metadata,
    Column("workspace_id", ForeignKey(workspaces.c.id), primary_key=True),
    Column("key", Text, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    Column("created_at", UtcTimestamp, nullable=False, index=True),
    # The id of the resource that was written, and the response as JSON. Deleting the resource erases both.
    Column("subject", Text, index=True),
    Column("answer", Text),
    # Set for an attempt, whose `subject` is its exercise.
    Column("learner", Text),
)


class IdempotencyKey(Struct, frozen=True):
    workspace_id: int
    key: str
    # A hash of the request.
    fingerprint: str


_columns = idempotency_keys.c
_MATCHES_KEY = (_columns.workspace_id == bindparam("workspace")) & (_columns.key == bindparam("key_value"))
_IS_EXPIRED = _columns.created_at < bindparam("cutoff")
_SELECT_RESPONSE = select(_columns.fingerprint, _columns.answer).where(_MATCHES_KEY)
_UPDATE_RESPONSE = idempotency_keys.update().where(_MATCHES_KEY)
_SELECT_EXPIRED = select(_columns.workspace_id, _columns.key).where(_IS_EXPIRED).limit(_CLEANUP_BATCH_SIZE)
_DELETE_EXPIRED = idempotency_keys.delete().where(
    tuple_(_columns.workspace_id, _columns.key).in_(
        _SELECT_EXPIRED.with_for_update(skip_locked=True).correlate(None)
    )
)


def _build_claim_statement(dialect: Dialect) -> Executable:
    """Build an upsert that returns a row only if the key is new or expired."""
    insert = dialect.insert(idempotency_keys)
    new_values = {name: insert.excluded[name] for name in ("fingerprint", "created_at")}
    upsert = insert.on_conflict_do_update(
        index_elements=["workspace_id", "key"], set_=new_values, where=_IS_EXPIRED
    )
    return upsert.returning(_columns.key)


_CLAIM_BY_DIALECT = {name: _build_claim_statement(dialect) for name, dialect in DIALECTS.items()}


def claim_key(connection: Connection, key: IdempotencyKey) -> str | None:
    """Return None on the first use of `key`, and otherwise the stored response as JSON.

    Call it first in the write's transaction. A concurrent retry blocks here until that transaction ends.
    """
    now = get_utc_now()
    values = msgspec.structs.asdict(key) | {"created_at": now, "cutoff": now - RETENTION}
    if connection.execute(_CLAIM_BY_DIALECT[connection.dialect.name], values).first():
        return None
    row = connection.execute(_SELECT_RESPONSE, {"workspace": key.workspace_id, "key_value": key.key}).one()
    if row.fingerprint != key.fingerprint:
        detail = "This `Idempotency-Key` was used for another request. Use a new key for each request."
        raise FitlineError("invalid_input", detail, "Idempotency-Key")
    if row.answer is None:
        detail = "This request was already executed, and what it wrote has since been deleted. Use a new key."
        raise FitlineError("conflict", detail, "Idempotency-Key")
    return str(row.answer)


def save_response(
    connection: Connection, key: IdempotencyKey, subject: str, response_json: str, learner: str | None = None
) -> None:
    """Store the response for a claimed `key`. `subject` is the id of the resource that was written."""
    values = {"subject": subject, "answer": response_json, "learner": learner}
    connection.execute(_UPDATE_RESPONSE, values | {"workspace": key.workspace_id, "key_value": key.key})
    connection.execute(_DELETE_EXPIRED, {"cutoff": get_utc_now() - RETENTION})


def delete_stored_responses(connection: Connection, subject: str, learner: str | None = None) -> None:
    """Erase the stored responses about `subject`, or only those of one `learner`.

    The keys stay claimed, so that a late retry does not recreate what was deleted.
    """
    update = (
        idempotency_keys.update().values(subject=None, answer=None, learner=None).filter_by(subject=subject)
    )
    connection.execute(update if learner is None else update.filter_by(learner=learner))
