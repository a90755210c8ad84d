"""HTTP requests to a platform, with an origin allow-list, a total deadline and a response size limit.

This uses urllib3's connections, which never redirect or retry, and not its pools. A pool's timeouts apply to
each read, and a pool hides the socket, which the deadline must shut down.
"""

import math
import socket
import ssl
import threading
import time
from collections.abc import Collection, Mapping
from contextlib import closing, suppress
from functools import cache
from http.client import HTTPException
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError

from fitline.errors import FitlineError, UnavailableError
from fitline.lti.protocol.urls import parse_origin
from fitline.settings import Settings

TIMEOUT_SECONDS = 15.0
MAX_RESPONSE_BYTES = 512 * 1024

# Canvas rejects requests without a User-Agent.
_DEFAULT_HEADERS = {"User-Agent": "Fitline", "Accept": "application/json"}
_TRANSPORT_ERRORS = (HTTPError, HTTPException, OSError, ValueError)

get_ssl_context = cache(ssl.create_default_context)


class PlatformRequestError(UnavailableError):
    """No usable response arrived. If `maybe_sent`, the platform may have processed the request."""

    def __init__(self, url: str, reason: str, maybe_sent: bool = True) -> None:
        super().__init__(f"The LMS at {urlsplit(url).netloc} {reason}.")
        self.reason, self.maybe_sent = reason, maybe_sent


class PlatformResponse(Struct, frozen=True):
    url: str
    status: int
    reason: str
    body: bytes
    link_header: str = ""

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @property
    def summary(self) -> str:
        """One line for error messages. Moodle gives the cause in the reason phrase, Canvas in the body."""
        excerpt = b"" if self.body.lstrip().startswith(b"<") else self.body[:300]  # omit HTML pages
        text = f"{self.status} {self.reason[:200]}: {excerpt.decode(errors='replace')}"
        return " ".join(text.replace("\0", " ").split()).removesuffix(":")

    def decode_json[T](self, body_type: type[T]) -> T:
        if not self.is_success:
            raise PlatformRequestError(self.url, f"responded with HTTP {self.summary}")
        try:
            return msgspec.json.decode(self.body, type=body_type, strict=False)
        except (ValueError, RecursionError) as error:
            raise PlatformRequestError(self.url, f"sent an invalid response ({error})") from None


class PlatformHttpClient(Struct, frozen=True):
    settings: Settings
    allowed_origins: Collection[str]
    # The `time.monotonic()` by which all of this client's requests must end.
    deadline: float = math.inf

    def validate_url(self, url: str) -> None:
        if (origin := parse_origin(url, self.settings)) not in self.allowed_origins:
            detail = (
                f"{origin} is not a registered origin of this LMS. "
                "Fitline's operator can add it with `fitline lti allow`."
            )
            raise FitlineError("forbidden", detail)

    def send_request(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes | None = None
    ) -> PlatformResponse:
        self.validate_url(url)
        deadline, parts = min(time.monotonic() + TIMEOUT_SECONDS, self.deadline), urlsplit(url)
        target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
        with closing(_open_connection(url, deadline)) as connection:
            timer = threading.Timer(deadline - time.monotonic(), _shut_down_socket, [connection.sock])
            timer.start()
            try:
                connection.request(
                    method, target, body, {**_DEFAULT_HEADERS, **headers}, preload_content=False
                )
                with connection.getresponse() as response:
                    content = response.read(MAX_RESPONSE_BYTES + 1, decode_content=False)
            except _TRANSPORT_ERRORS as error:
                _check_deadline(url, deadline)
                raise PlatformRequestError(url, f"aborted the request ({type(error).__name__})") from None
            finally:
                timer.cancel()
        _check_deadline(url, deadline)  # a socket shutdown can look like the end of the body
        if len(content) > MAX_RESPONSE_BYTES:
            raise PlatformRequestError(url, f"sent a response larger than {MAX_RESPONSE_BYTES // 1024} KiB")
        return PlatformResponse(
            url, response.status, response.reason or "", content, response.headers.get("Link", "")
        )


def _open_connection(url: str, deadline: float) -> HTTPConnection:
    """Complete the TCP and TLS handshakes. If this fails, no part of the request was sent."""
    parts, timeout = urlsplit(url), deadline - time.monotonic()
    if timeout <= 0:
        raise PlatformRequestError(url, "did not respond in time", maybe_sent=False)
    connection = (
        HTTPSConnection(parts.netloc, timeout=timeout, ssl_context=get_ssl_context())
        if parts.scheme == "https"
        else HTTPConnection(parts.netloc, timeout=timeout)
    )
    try:
        connection.connect()
        if time.monotonic() >= deadline:
            raise TimeoutError("timed out")
    except _TRANSPORT_ERRORS as error:
        connection.close()
        reason = f"is unreachable ({error.__cause__ or error})"
        raise PlatformRequestError(url, reason, maybe_sent=False) from None
    return connection


def _shut_down_socket(connection_socket: socket.socket) -> None:
    with suppress(OSError):
        connection_socket.shutdown(socket.SHUT_RDWR)


def _check_deadline(url: str, deadline: float) -> None:
    if time.monotonic() >= deadline:
        raise PlatformRequestError(url, "did not respond in time") from None
