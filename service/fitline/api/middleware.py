"""Optional path prefix and CORS support. Both are off by default."""

import re
from collections.abc import Collection, Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response
lazy from flask_cors import CORS

_EXPOSED_HEADERS = [
    "Cache-Status",
    "Content-Disposition",
    "Dataset-Revision",
    "ETag",
    "Location",
    "Retry-After",
    "X-Request-Id",
]
_PREFLIGHT_MAX_AGE_SECONDS = 7200


class PrefixMiddleware:
    """Serves the app under `prefix`, whether or not the proxy strips it.

    If the prefix starts like a route, as `/fit` does, a path is ambiguous and the proxy must strip it.
    """

    def __init__(self, app: WSGIApplication, prefix: str, routes: Iterable[str]) -> None:
        # WSGI represents the bytes of a path as Latin-1.
        self._app, self._prefix = app, prefix.encode().decode("latin-1")
        self._can_strip = prefix.split("/")[1] not in {route.split("/")[1] for route in routes}

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ["PATH_INFO"]
        if self._can_strip and f"{path}/".startswith(f"{self._prefix}/"):
            environ["PATH_INFO"] = path.removeprefix(self._prefix) or "/"
        environ["SCRIPT_NAME"] = self._prefix
        return self._app(environ, start_response)


def enable_cors(app: Flask, origins: Collection[str]) -> None:
    """Credentials stay disallowed: API keys are sent in a header, never in a cookie."""
    # Flask-CORS would read the brackets of an IPv6 origin as a regular expression.
    patterns = [re.compile(re.escape(origin), re.IGNORECASE) for origin in origins]
    CORS(
        app,
        origins="*" if "*" in origins else patterns,
        send_wildcard=True,
        methods=["GET", "POST", "PUT", "PATCH", "DELETE"],
        expose_headers=_EXPOSED_HEADERS,
        max_age=_PREFLIGHT_MAX_AGE_SECONDS,
        vary_header=False,
        intercept_exceptions=False,
    )

    @app.after_request
    def add_vary_header(response: Response) -> Response:
        """Flask-CORS omits it for other origins, so a cache could serve their response to an allowed one."""
        response.headers.add("Vary", "Origin")
        return response
