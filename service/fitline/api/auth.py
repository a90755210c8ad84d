"""Authentication (which API key a request has) and authorization (what that key may do).

Workspaces are isolated in the store, where every query for a dataset or an exercise takes a workspace id.
"""

from enum import Enum

from fitline.errors import FitlineError
from fitline.store.api_keys import ApiKey, find_key
from fitline.store.database import Database


class Access(Enum):
    PUBLIC = "anyone; the Authorization header is ignored"
    OPTIONAL_KEY = "anyone, unless FITLINE_REQUIRE_KEY is set; a key raises the limits"
    READ = "any key"
    WRITE = "a key that is not read-only"


def authenticate_request(database: Database, authorization_header: str | None) -> ApiKey | None:
    """Return None without the header. An invalid key is an error, even where no key is required."""
    if not authorization_header:
        return None
    scheme, _, token = authorization_header.partition(" ")
    if scheme.lower() == "bearer" and (api_key := find_key(database, token.strip())):
        return api_key
    raise FitlineError("unauthorized", "The API key is unknown or revoked. Send `Authorization: Bearer KEY`.")


def authorize_request(api_key: ApiKey | None, access: Access) -> None:
    if api_key is None:
        if access in (Access.READ, Access.WRITE):
            detail = (
                "This request needs a key. Send `Authorization: Bearer KEY`; `fitline keys create` makes one."
            )
            raise FitlineError("unauthorized", detail)
    elif access is Access.WRITE and api_key.read_only:
        raise FitlineError("forbidden", "The API key is read-only. Use a key with write access.")
