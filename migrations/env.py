"""Runs on the caller's connection, inside its transaction. See `fitline.store.maintenance.migration`."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
