"""The limits on requests to a platform, tested against loopback servers that these tests start."""

import socket
import ssl
import threading
from contextlib import contextmanager, suppress

import pytest
from flask import Flask, redirect, request
from werkzeug.serving import make_ssl_devcert

from fitline.errors import FitlineError
from fitline.lti.protocol import http_client
from fitline.lti.protocol.http_client import MAX_RESPONSE_BYTES, PlatformHttpClient, PlatformRequestError
from fitline.settings import Settings
from tests.lti.fake_platform import run_wsgi_server

LOOPBACK_SETTINGS = Settings(lti_allow_loopback_http=True)


@pytest.fixture
def server():
    app = Flask("platform")
    app.request_paths = []
    app.before_request(lambda: app.request_paths.append(request.path))
    for path, view in {
        "/echo": lambda: {"user_agent": request.user_agent.string, "query": request.query_string.decode()},
        "/redirect": lambda: redirect("/echo"),
        "/unavailable": lambda: ("Under maintenance", 503, {"Retry-After": "0"}),
        "/bytes": lambda: b" " * request.args.get("count", type=int),
    }.items():
        app.add_url_rule(path, path, view)
    with run_wsgi_server(app) as port:
        app.origin = f"http://127.0.0.1:{port}"
        yield app


@contextmanager
def run_raw_server(prefix, repeated_chunk=None):
    """Accept one connection and send `prefix`. Then close it, or send `repeated_chunk` every 20 ms."""
    stopped = threading.Event()

    def handle_connection():
        with suppress(OSError), listener.accept()[0] as connection:
            connection.recv(65_536)
            connection.sendall(prefix)
            while repeated_chunk is not None and not stopped.wait(0.02):
                connection.sendall(repeated_chunk)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=handle_connection, daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            stopped.set()
        thread.join()


def send_get(origin, path, settings=LOOPBACK_SETTINGS):
    return PlatformHttpClient(settings, [origin]).send_request("GET", origin + path, {})


def test_request_has_user_agent_and_unchanged_query(server):
    body = send_get(server.origin, "/echo?type_id=1&path=%2f").decode_json(dict)
    assert body == {"user_agent": "Fitline", "query": "type_id=1&path=%2f"}


def test_loopback_http_is_rejected_by_default(server):
    with pytest.raises(FitlineError, match="https://"):
        send_get(server.origin, "/echo", Settings())
    assert server.request_paths == []


def test_unregistered_origin_is_not_requested(server):
    client = PlatformHttpClient(LOOPBACK_SETTINGS, [server.origin.replace("127.0.0.1", "localhost")])
    with pytest.raises(FitlineError, match="not a registered origin"):
        client.send_request("GET", f"{server.origin}/echo", {})
    assert server.request_paths == []


@pytest.mark.parametrize(("path", "status"), [("/redirect", 302), ("/unavailable", 503)])
def test_redirect_or_server_error_causes_no_second_request(server, path, status):
    with pytest.raises(PlatformRequestError, match=f"HTTP {status}"):
        send_get(server.origin, path).decode_json(dict)
    assert server.request_paths == [path]


@pytest.mark.parametrize(
    ("prefix", "repeated_chunk"),
    [
        pytest.param(b"", b"", id="no response"),
        pytest.param(b"HTTP/1.1 200 OK\r\nX-Padding: ", b"a", id="slow headers"),
        pytest.param(b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n", b" ", id="slow body"),
        pytest.param(b"HTTP/1.0 200 OK\r\n\r\n", b" ", id="slow body without length"),
    ],
)
def test_slow_response_fails_at_total_deadline(monkeypatch, prefix, repeated_chunk):
    monkeypatch.setattr(http_client, "TIMEOUT_SECONDS", 0.3)
    with (
        run_raw_server(prefix, repeated_chunk) as origin,
        pytest.raises(PlatformRequestError, match="did not respond in time") as error,
    ):
        send_get(origin, "/")
    assert error.value.maybe_sent


def test_connection_closed_after_request_is_maybe_sent():
    with run_raw_server(b"") as origin, pytest.raises(PlatformRequestError, match="aborted") as error:
        send_get(origin, "/")
    assert error.value.maybe_sent


def test_refused_connection_is_not_sent():
    with socket.socket() as bound_socket:  # reserves a port without listening
        bound_socket.bind(("127.0.0.1", 0))
        with pytest.raises(PlatformRequestError, match=r"unreachable .*Connection refused") as error:
            send_get(f"http://127.0.0.1:{bound_socket.getsockname()[1]}", "/")
    assert not error.value.maybe_sent


def test_response_is_rejected_only_above_size_limit(server):
    assert len(send_get(server.origin, f"/bytes?count={MAX_RESPONSE_BYTES}").body) == MAX_RESPONSE_BYTES
    with pytest.raises(PlatformRequestError, match="larger than 512 KiB"):
        send_get(server.origin, f"/bytes?count={MAX_RESPONSE_BYTES + 1}")


def test_https_requires_trusted_certificate_for_host(server, tmp_path, monkeypatch):
    certificate, key = make_ssl_devcert(str(tmp_path / "server"), host="localhost")
    with run_wsgi_server(server, (certificate, key)) as port:
        with pytest.raises(PlatformRequestError, match="certificate") as error:
            send_get(f"https://localhost:{port}", "/echo", Settings())
        assert not error.value.maybe_sent
        monkeypatch.setattr(
            http_client, "get_ssl_context", lambda: ssl.create_default_context(cafile=certificate)
        )
        assert send_get(f"https://localhost:{port}", "/echo", Settings()).is_success
        with pytest.raises(PlatformRequestError, match="mismatch"):
            send_get(f"https://127.0.0.1:{port}", "/echo", Settings())
