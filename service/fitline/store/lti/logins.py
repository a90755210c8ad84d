"""Pending OpenID Connect logins. They are stored because the launch may reach another worker."""

from datetime import timedelta

from msgspec import Struct
from sqlalchemy import Column, Connection, ForeignKey, Table, Text

from fitline.store.api_keys import hash_token
from fitline.store.lti.platforms import lti_platforms
from fitline.store.metadata import UtcTimestamp, get_utc_now, metadata

LIFETIME = timedelta(minutes=10)

lti_logins = Table(
    "lti_logins",
    metadata,
    Column("state", Text, primary_key=True),
    Column("cookie_hash", Text, nullable=False),
    Column("nonce", Text, nullable=False),
    Column("platform_id", ForeignKey(lti_platforms.c.id, ondelete="CASCADE"), nullable=False),
    Column("expires_at", UtcTimestamp, nullable=False, index=True),
)
_columns = lti_logins.c


class Login(Struct, frozen=True):
    platform_id: str
    nonce: str


def add_login(connection: Connection, state: str, cookie: str, login: Login) -> None:
    insert = lti_logins.insert().values(
        state=state,
        cookie_hash=hash_token(cookie),
        nonce=login.nonce,
        platform_id=login.platform_id,
        expires_at=get_utc_now() + LIFETIME,
    )
    connection.execute(lti_logins.delete().where(_columns.expires_at <= get_utc_now()))
    connection.execute(insert)


def consume_login(connection: Connection, state: str, cookie: str) -> Login | None:
    """Delete and return the login, if it has not expired and `cookie` matches."""
    delete = lti_logins.delete().where(
        _columns.state == state,
        _columns.cookie_hash == hash_token(cookie),
        _columns.expires_at > get_utc_now(),
    )
    row = connection.execute(delete.returning(_columns.platform_id, _columns.nonce)).first()
    return None if row is None else Login(*row)
