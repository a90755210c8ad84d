"""Opens and migrates the database for a command, and reports failures as one-line messages."""

from collections.abc import Iterator
from contextlib import contextmanager

import click
from sqlalchemy.exc import DBAPIError

from fitline.errors import FitlineError, UnavailableError
from fitline.settings import load_settings
from fitline.store.database import Database
from fitline.store.maintenance.migration import migrate_database

# Longer than other processes' short reads. An export can take longer, but runs the erasure when it ends.
_ERASURE_TIMEOUT_SECONDS = 10


@contextmanager
def open_command_database(migrate: bool = True) -> Iterator[Database]:
    try:
        database = Database(load_settings())
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    try:
        if migrate:
            migrate_database(database)
        yield database
        database.wait_for_erasure(_ERASURE_TIMEOUT_SECONDS)
    except FitlineError as error:
        if isinstance(error, UnavailableError) and error.__cause__:
            raise _build_database_error(database, error.__cause__) from None
        raise click.ClickException(error.detail) from None
    except DBAPIError as error:
        raise _build_database_error(database, error.orig) from None
    except OSError as error:
        raise click.ClickException(str(error)) from None
    finally:
        database.close()


def _build_database_error(database: Database, cause: BaseException | None) -> click.ClickException:
    return click.ClickException(f"The database `{database.url.database}` cannot be used: {cause}")
