"""Engine configuration and transaction statements for SQLite and PostgreSQL."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct
from sqlalchemy import URL, ColumnElement, Connection, Engine, Table, create_engine, event, func, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError
lazy import psycopg

from fitline.settings import Settings

SQLITE_FILE = "fitline.db"
LOCK_TIMEOUT_SECONDS = 20.0
BEST_EFFORT_LOCK_TIMEOUT_SECONDS = 0.02

_POOL_SIZE = 8
# Up to 6 writes and 12 exports can hold a connection for a long time, which leaves 4 for other reads.
_MAX_CONNECTIONS = 22
_WAL_SIZE_LIMIT_BYTES = 16 << 20
# The timeouts detect an unresponsive server. The URL's query parameters override these.
_POSTGRESQL_DEFAULTS = {
    "application_name": "fitline",
    "client_encoding": "utf8",
    "connect_timeout": "3",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "10000",
}


class Dialect(Struct, frozen=True):
    """In each statement, `{timeout_ms}` is replaced by the lock timeout."""

    begin_read: str
    begin_write: str
    # A power failure may roll back such a transaction after its commit.
    begin_best_effort_write: str
    on_connect: tuple[str, ...]
    on_best_effort_connect: tuple[str, ...]
    # Per process. Further writers wait on a semaphore, which is faster and fairer than SQLite's polling.
    max_writers: int
    # Builds an INSERT that supports ON CONFLICT.
    insert: Callable[[Table], postgresql.Insert | sqlite.Insert]


SQLITE = Dialect(
    begin_read="BEGIN",
    begin_write="BEGIN IMMEDIATE",
    begin_best_effort_write="BEGIN IMMEDIATE",
    on_connect=(
        "PRAGMA busy_timeout = {timeout_ms}",
        # Applies to a new file. Writing chunks takes half the CPU time that it does with the default 4 KiB.
        "PRAGMA page_size = 16384",
        "PRAGMA synchronous = FULL",
        "PRAGMA foreign_keys = ON",
        "PRAGMA secure_delete = ON",
        f"PRAGMA journal_size_limit = {_WAL_SIZE_LIMIT_BYTES}",
    ),
    on_best_effort_connect=("PRAGMA synchronous = NORMAL",),
    max_writers=1,
    insert=sqlite.insert,
)
# PgBouncer in transaction mode shares a session between clients, so every setting is local to a transaction.
_SET_LOCK_TIMEOUT = "SET LOCAL lock_timeout = {timeout_ms}"
# The idle timeout releases the locks of a replica that becomes unreachable during a write.
_BEGIN_WRITE = (
    f"BEGIN ISOLATION LEVEL READ COMMITTED; {_SET_LOCK_TIMEOUT}; "
    "SET LOCAL idle_in_transaction_session_timeout = '60s'"
)
POSTGRESQL = Dialect(
    begin_read=f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {_SET_LOCK_TIMEOUT}",
    begin_write=_BEGIN_WRITE,
    begin_best_effort_write=f"{_BEGIN_WRITE}; SET LOCAL synchronous_commit = off",
    on_connect=(),
    on_best_effort_connect=(),
    max_writers=6,
    insert=postgresql.insert,
)
DIALECTS = {"sqlite": SQLITE, "postgresql": POSTGRESQL}


def build_database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.data_path / SQLITE_FILE))
    try:
        url = make_url(settings.database_url)
    except ArgumentError, ValueError:
        url = URL.create("invalid")
    if url.drivername not in ("postgres", "postgresql", "postgresql+psycopg"):
        raise ValueError(
            "FITLINE_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/DATABASE. "
            "For SQLite, unset it: the file is in FITLINE_DATA_DIR."
        )
    return url.set(drivername="postgresql+psycopg", query=_POSTGRESQL_DEFAULTS | dict(url.query))


def build_insert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """Build an INSERT that supports ON CONFLICT, in the connection's dialect."""
    return DIALECTS[connection.dialect.name].insert(table)


def match_prefix(column: ColumnElement[str], prefix: str) -> ColumnElement[bool]:
    """A case-sensitive prefix test. LIKE ignores case on SQLite."""
    return func.substr(column, 1, len(prefix)) == prefix


def format_statement(statement: str, timeout: float) -> str:
    return statement.format(timeout_ms=round(timeout * 1000))


def get_lock_timeout(is_best_effort: bool) -> float:
    return BEST_EFFORT_LOCK_TIMEOUT_SECONDS if is_best_effort else LOCK_TIMEOUT_SECONDS


def open_engine(url: URL, is_best_effort: bool) -> Engine:
    """A best-effort engine is for writes that may be lost: it has a short lock timeout, and skips fsync."""
    dialect = DIALECTS[url.get_backend_name()]
    timeout = get_lock_timeout(is_best_effort)
    statements = dialect.on_connect + (dialect.on_best_effort_connect if is_best_effort else ())
    engine = create_engine(
        url,
        # `Database` issues BEGIN itself, to choose each transaction's mode.
        isolation_level="AUTOCOMMIT",
        hide_parameters=True,
        pool_size=1 if is_best_effort else _POOL_SIZE,
        max_overflow=1 if is_best_effort else _MAX_CONNECTIONS - _POOL_SIZE,
        pool_timeout=timeout,
        pool_use_lifo=True,
    )

    @event.listens_for(engine, "connect")
    def configure_connection(connection: Any, _: Any) -> None:
        for statement in statements:
            connection.execute(format_statement(statement, timeout))

    if dialect is POSTGRESQL:
        event.listen(engine, "connect", _disable_preparing_behind_pooler)
        event.listen(engine, "do_execute", _execute_with_options)
    return engine


def _disable_preparing_behind_pooler(connection: psycopg.Connection, _: Any) -> None:
    """Prepared statements are session state, so they are safe only if the connection has its own backend.

    A pooler that shares backends has no single process id to report at startup, and generates a random one.
    """
    if connection.execute("SELECT pg_backend_pid()").fetchone() != (connection.info.backend_pid,):
        connection.prepare_threshold = None


def _execute_with_options(cursor: Any, statement: str, parameters: Any, context: Any) -> bool:
    """Apply Fitline's execution options for PostgreSQL. Return whether the statement was executed."""
    options = context.execution_options
    if options.get("binary_results"):  # by default, bytes are sent as hexadecimal text
        cursor.execute(statement, parameters, binary=True)
        return True
    if options.get("implicit_transaction"):
        # Statements in one message share a transaction and a round trip, but cannot have bound parameters.
        query = psycopg.ClientCursor(cursor.connection).mogrify(statement, parameters)
        cursor.execute(f"{format_statement(_SET_LOCK_TIMEOUT, LOCK_TIMEOUT_SECONDS)}; {query}", prepare=False)
        cursor.nextset()
        return True
    return False
