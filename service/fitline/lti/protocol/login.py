"""The stored state of an OpenID Connect third-party initiated login."""

import secrets

from fitline.errors import FitlineError
from fitline.services.platforms import get_platform, list_platforms
from fitline.store.database import Database
from fitline.store.lti.logins import Login, add_login, consume_login
from fitline.store.lti.platforms import Platform


def resolve_platform(database: Database, issuer: str, client_id: str | None) -> Platform:
    matches = [
        platform for platform in list_platforms(database, issuer) if client_id in (None, platform.client_id)
    ]
    if len(matches) > 1:
        detail = f"The issuer has {len(matches)} registrations, so `client_id` is required."
        raise FitlineError("invalid_input", detail)
    if not matches:
        name = f"`{issuer[:200]}`" + (f" with the client id `{client_id[:200]}`" if client_id else "")
        raise FitlineError(
            "forbidden", f"The issuer {name} is not registered. Contact the LMS's administrator."
        )
    return matches[0]


def start_login(database: Database, platform: Platform) -> tuple[str, str, str]:
    """Store a login, and return its `state`, its cookie value and its `nonce`."""
    state, cookie, nonce = (secrets.token_hex(16) for _ in range(3))
    with database.begin_write() as connection:
        add_login(connection, state, cookie, Login(platform.id, nonce))
    return state, cookie, nonce


def finish_login(database: Database, state: str, cookie: str | None) -> tuple[Platform, str]:
    """Consume the login, and return its platform and its `nonce`."""
    login = None
    if cookie:
        with database.begin_write() as connection:
            login = consume_login(connection, state, cookie)
    if login is None:
        detail = (
            "The launch's `state` is used, expired or from another browser. A launch is valid only once: "
            "open the link in your course again."
        )
        raise FitlineError("forbidden", detail)
    return get_platform(database, login.platform_id), login.nonce
