"""The `fitline lti` commands. The lazy imports keep the startup of other commands fast."""

from datetime import timedelta
from urllib.parse import urlencode

import click

from fitline.cli.database import open_command_database
from fitline.lti.protocol.urls import build_tool_url, parse_origin
from fitline.services.platforms import add_platform, create_invitation, get_platform, list_platforms
from fitline.settings import load_settings
from fitline.store.api_keys import find_workspace
from fitline.store.database import Database
from fitline.store.lti.platforms import delete_platform, extend_allowlists
lazy from fitline.lti.protocol.registration import Endpoints, build_registration
lazy from fitline.lti.protocol.tool_keys import rotate_tool_key
lazy from fitline.services.exercises import ExerciseService
lazy from fitline.services.learner_records import LearnerRecordService
lazy from fitline.store.lti.class_scores import list_user_scores

_deployment_option = click.option(
    "--deployment", "deployments", multiple=True, help="A deployment id. Repeatable."
)
_address_option = click.option(
    "--address",
    "addresses",
    multiple=True,
    help="Another origin where the LMS accepts scores, such as https://SCHOOL.instructure.com. Repeatable.",
)


@click.group()
def lti() -> None:
    """Register learning management systems (LTI 1.3)."""


@lti.command("invite")
@click.argument("workspace")
@click.option("--days", default=7, show_default=True, type=click.IntRange(1, 90), help="Days until expiry.")
def run_invite(workspace: str, days: int) -> None:
    """Print a URL with which one LMS can register itself into WORKSPACE."""
    with open_command_database() as database:
        url = build_tool_url(load_settings(), "register")
        token = create_invitation(database, _get_workspace_id(database, workspace), timedelta(days))
        click.echo(f"{url}?{urlencode({'invitation': token})}")


@lti.command("add")
@click.argument("workspace")
@click.option("--issuer", required=True, help="Moodle calls it the platform ID.")
@click.option("--client-id", required=True)
@click.option("--auth-url", required=True, help="The URL for authentication requests.")
@click.option("--token-url", required=True, help="The URL for access tokens.")
@click.option("--keys-url", required=True, help="The URL of the LMS's public key set.")
@click.option("--token-audience", help="The audience of token requests, if it is not the token URL.")
@_deployment_option
@click.option("--any-deployment", is_flag=True, help="Accept every deployment that the LMS signs for.")
@_address_option
def run_add(
    workspace: str,
    issuer: str,
    client_id: str,
    auth_url: str,
    token_url: str,
    keys_url: str,
    token_audience: str | None,
    deployments: tuple[str, ...],
    any_deployment: bool,
    addresses: tuple[str, ...],
) -> None:
    """Register an LMS into WORKSPACE from its details, and print its id."""
    if bool(deployments) == any_deployment:
        raise click.UsageError("Pass either --deployment or --any-deployment.")
    with open_command_database() as database:
        endpoints = Endpoints(issuer, auth_url, token_url, keys_url, token_audience)
        registration = build_registration(
            load_settings(), endpoints, client_id, deployments or None, addresses
        )
        click.echo(add_platform(database, _get_workspace_id(database, workspace), registration))


@lti.command("list")
def run_list() -> None:
    """Show each registered LMS."""
    with open_command_database() as database:
        for platform in list_platforms(database):
            fields = {
                "workspace": platform.workspace,
                "issuer": platform.issuer,
                "client id": platform.client_id,
                "deployments": "any" if platform.deployments is None else ", ".join(platform.deployments),
                "addresses": ", ".join(platform.origins),
            }
            click.echo("\n".join([platform.id, *(f"  {name:12} {value}" for name, value in fields.items())]))


@lti.command("allow")
@click.argument("lms")
@_deployment_option
@_address_option
def run_allow(lms: str, deployments: tuple[str, ...], addresses: tuple[str, ...]) -> None:
    """Add deployments or addresses to the LMS with this id."""
    if not (deployments or addresses):
        raise click.UsageError("Pass --deployment or --address.")
    with open_command_database() as database:
        origins = [parse_origin(address, load_settings()) for address in addresses]
        platform = get_platform(database, lms)
        with database.begin_write() as connection:
            extend_allowlists(connection, platform.id, origins, deployments)
        click.echo("Added.")


@lti.command("remove")
@click.argument("lms")
@click.confirmation_option(prompt="Its links will stop working, and unsent scores will be lost. Continue?")
def run_remove(lms: str) -> None:
    """Remove the LMS with this id, with its learners' names and user ids. Their attempts are kept."""
    with open_command_database() as database:
        platform = get_platform(database, lms)
        with database.begin_write() as connection:
            delete_platform(connection, platform.id)
        database.truncate_wal()
        click.echo("Removed.")


@lti.command("forget")
@click.argument("lms")
@click.argument("user_id")
def run_forget(lms: str, user_id: str) -> None:
    """Delete a learner's name, attempts and scores. USER_ID is their LTI user id in that LMS."""
    with open_command_database() as database:
        platform = get_platform(database, lms)
        exercises = ExerciseService(database, platform.workspace_id, load_settings().limits)
        with database.begin_read() as connection:
            scores = list_user_scores(connection, platform.id, user_id)
        if not scores:
            raise click.ClickException("Nothing is stored about a learner with that user id.")
        for score in scores:
            LearnerRecordService(exercises).delete_learner(score.exercise_id, score.learner)
        click.echo(f"Deleted the learner's records. Exercise links affected: {len(scores)}.")


@lti.command("rotate-key")
@click.option("--revoke", is_flag=True, help="Revoke the old key immediately, which also expires open pages.")
def run_rotate_key(revoke: bool) -> None:
    """Sign with a new key from now on. The old one stays published until the next rotation."""
    with open_command_database() as database:
        rotate_tool_key(database, keep_previous=not revoke)
        click.echo("Every replica now signs with the new key.")


def _get_workspace_id(database: Database, name: str) -> int:
    if (workspace_id := find_workspace(database, name)) is None:
        raise click.ClickException(f"There is no workspace `{name}`. `fitline keys create` creates one.")
    return workspace_id
