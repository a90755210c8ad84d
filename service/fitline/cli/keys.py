"""The `fitline keys` commands."""

import click

from fitline.cli.database import open_command_database
from fitline.services.api_keys import create_key, revoke_key
from fitline.store.api_keys import list_keys

_MAX_WORKSPACE_LENGTH = 100


@click.group()
def keys() -> None:
    """Create, list and revoke API keys."""


@keys.command("create")
@click.argument("workspace")
@click.option("--read-only", is_flag=True, help="The key can read and analyse, but not write.")
def run_create(workspace: str, read_only: bool) -> None:
    """Print a new key for WORKSPACE, which is created if necessary. The key cannot be shown again."""
    if not (0 < len(workspace) <= _MAX_WORKSPACE_LENGTH and workspace.isprintable()):
        detail = f"must be 1 to {_MAX_WORKSPACE_LENGTH} printable characters"
        raise click.BadParameter(detail, param_hint="WORKSPACE")
    with open_command_database() as database:
        click.echo(create_key(database, workspace, read_only))


@keys.command("list")
def run_list() -> None:
    """List each key's id, creation date, access and workspace."""
    with open_command_database() as database, database.begin_read() as connection:
        click.echo(f"{'ID':12}  {'CREATED':10}  {'ACCESS':10}  WORKSPACE")
        for key in list_keys(connection):
            access = "revoked" if key.revoked_at else "read-only" if key.read_only else "read-write"
            click.echo(f"{key.id}  {key.created_at:%Y-%m-%d}  {access:10}  {key.workspace}")


@keys.command("revoke")
@click.argument("key")
def run_revoke(key: str) -> None:
    """Revoke KEY, which is a key or its id. This takes effect immediately on every replica."""
    with open_command_database() as database:
        if not (key.isascii() and revoke_key(database, key)):
            raise click.ClickException("There is no such key. `fitline keys list` shows the ids.")
        click.echo("The key is revoked.")
