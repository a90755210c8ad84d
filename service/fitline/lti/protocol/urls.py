"""Validates platform URLs, and builds the tool's own."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

from fitline.errors import FitlineError, NotFoundError
from fitline.settings import Settings

_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
_DEFAULT_PORTS = {"https": 443, "http": 80}
# No userinfo, fragment, space or backslash: URL parsers disagree on the host of such a URL.
_URL_PATTERN = re.compile(
    r"https?://([a-z0-9._-]+|\[[0-9a-f:]+\])(:\d{1,5})?([/?][!-\"$-\[\]-~]*)?", re.IGNORECASE | re.ASCII
)
_MAX_URL_LENGTH = 4_000


def parse_origin(url: str, settings: Settings) -> str:
    """Validate `url`, and return its origin in lower case, without a default port."""
    if len(url) <= _MAX_URL_LENGTH and _URL_PATTERN.fullmatch(url):
        with suppress(ValueError):  # an invalid IPv6 address or port
            parts = urlsplit(url)
            if parts.scheme == "https" or (
                settings.lti_allow_loopback_http and parts.hostname in _LOOPBACK_HOSTS
            ):
                has_default_port = parts.port == _DEFAULT_PORTS[parts.scheme]
                host = parts.netloc.rpartition(":")[0] if has_default_port else parts.netloc
                return f"{parts.scheme}://{host.lower()}"
    detail = (
        f"Invalid URL `{url[:200]}`. LTI requires an `https://` URL of at most {_MAX_URL_LENGTH:,} ASCII "
        "characters, without credentials, fragment, spaces or backslashes."
    )
    raise FitlineError("invalid_input", detail)


def build_tool_url(settings: Settings, name: str) -> str:
    """Return the public URL of `/lti/{name}`."""
    if settings.public_url is None:
        raise NotFoundError("LTI is disabled. Set `FITLINE_PUBLIC_URL` to Fitline's public URL.")
    return f"{settings.public_url.rstrip('/')}/lti/{name}"
