"""Serves the HTML pages and their static files. The pages use relative URLs, to support a path prefix."""

from importlib.resources import files
from pathlib import Path

from flask import Flask, Response, send_from_directory

from fitline.api.context import AppState

_PAGES_DIRECTORY = Path(__file__).parent / "pages"
_STATIC_DIRECTORY = Path(__file__).parent / "static"
_EMBEDDABLE_CSP = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'"
)
# Against clickjacking. Only the explorer may be embedded, because it accepts no API key in an iframe.
_DEFAULT_CSP = f"{_EMBEDDABLE_CSP}; frame-ancestors 'none'"


def register_routes(app: Flask, state: AppState) -> None:
    app.add_url_rule("/", view_func=serve_explorer)
    app.add_url_rule("/docs", view_func=serve_api_docs)
    app.add_url_rule("/static/<path:name>", view_func=serve_static_file)
    app.add_url_rule(
        "/static/<any('swagger-ui-bundle.js', 'swagger-ui.css'):name>", view_func=serve_swagger_ui_file
    )


def serve_explorer() -> Response:
    return _send_file(_PAGES_DIRECTORY, "explorer.html", _EMBEDDABLE_CSP)


def serve_api_docs() -> Response:
    return _send_file(_PAGES_DIRECTORY, "api-docs.html")


def serve_static_file(name: str) -> Response:
    return _send_file(_STATIC_DIRECTORY, name)


def serve_swagger_ui_file(name: str) -> Response:
    return _send_file(Path(str(files("flask_swagger_ui"))) / "dist", name)


def _send_file(directory: Path, name: str, content_security_policy: str = _DEFAULT_CSP) -> Response:
    """Send the file with an ETag and `no-cache`, so that a browser never mixes files from two releases."""
    response = send_from_directory(directory, name)
    response.headers["Content-Security-Policy"] = content_security_policy
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "no-referrer"
    return response
