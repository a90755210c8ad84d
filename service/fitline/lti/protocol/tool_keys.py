"""The tool's RSA signing keys. They are stored in the database, so all replicas share them."""

import secrets
import time
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

from fitline.services.tool_keys import add_first_tool_key, add_tool_key, read_tool_keys
from fitline.store.database import Database

ALGORITHM = "RS256"
_KEY_BITS = 2048
_JWT_LIFETIME_SECONDS = 300
# Some platforms allow no clock skew for `iat`.
_IAT_BACKDATE_SECONDS = 5


def get_private_keys(database: Database) -> list[str]:
    """Return the keys as PEM, with the current signing key last. Generate the first key if there is none."""
    return read_tool_keys(database) or add_first_tool_key(database, _generate_key())


def rotate_tool_key(database: Database, keep_previous: bool) -> None:
    add_tool_key(database, _generate_key(), keep_previous)


def build_public_jwks(database: Database) -> Mapping[str, Any]:
    return KeySet([_import_key(pem) for pem in get_private_keys(database)]).as_dict(private=False)


def sign_jwt(database: Database, claims: Mapping[str, Any]) -> str:
    key, now = _import_key(get_private_keys(database)[-1]), int(time.time())
    timestamps = {"iat": now - _IAT_BACKDATE_SECONDS, "exp": now + _JWT_LIFETIME_SECONDS}
    payload = {**claims, **timestamps, "jti": secrets.token_urlsafe()}
    return jwt.encode({"alg": ALGORITHM, "kid": key.kid}, payload, key)


def _generate_key() -> str:
    return RSAKey.generate_key(_KEY_BITS).as_pem(private=True).decode()


@lru_cache(maxsize=8)
def _import_key(pem: str) -> RSAKey:
    key = RSAKey.import_key(pem, {"use": "sig", "alg": ALGORITHM})
    key.ensure_kid()
    return key
