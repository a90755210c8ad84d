"""`fitline backup` and `fitline restore`."""

from pathlib import Path

import click

from fitline.cli.database import open_command_database
from fitline.services.tool_keys import read_tool_keys
from fitline.store.lti.encryption import SecretError
from fitline.store.maintenance.backup import restore_backup, write_backup


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def run_backup(file: Path) -> None:
    """Copy the whole database to FILE, which must not exist. The server may keep running."""
    if file.exists():
        raise click.ClickException(f"{file} already exists. Choose another file name.")
    if not file.parent.is_dir():
        raise click.ClickException(f"The directory {file.parent} does not exist.")
    with open_command_database(migrate=False) as database:
        write_backup(database, file)
    click.echo(f"Backed up to {file}.")


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Delete the database's contents, except its revocations.")
def run_restore(file: Path, replace: bool) -> None:
    """Restore the database from the backup FILE. Stop the server first."""
    with open_command_database() as database:
        restore_backup(database, file, replace)
        click.echo(f"Restored from {file}.")
        try:
            read_tool_keys(database)
        except SecretError as error:
            click.echo(f"Warning: {error}", err=True)
