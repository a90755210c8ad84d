import os
import shutil
import subprocess

import pytest
import yaml

from tests.support.clients import assert_problem, assert_success, create_server_client
from tests.support.processes import SMALL_FIT_BODY, build_post_head, open_connection, read_response, run_nginx
from tests.support.requirements import require_program
from tests.support.servers import ROOT, run_server


def run_compose_config(**variables):
    program = require_program(shutil.which("docker-compose"), "docker-compose")
    command = [program, "config"]
    return subprocess.run(
        command, cwd=ROOT, env={"PATH": os.defpath} | variables, capture_output=True, text=True
    )


def test_compose_file_is_valid_and_orders_services():
    completed = run_compose_config(POSTGRES_PASSWORD="for this test")
    assert completed.returncode == 0, completed.stderr
    services = yaml.safe_load(completed.stdout)["services"]
    dependencies = {name: list(service.get("depends_on", ())) for name, service in services.items()}
    assert dependencies == {
        "postgres": [],
        "migrate": ["postgres"],
        "fitline": ["migrate"],
        "nginx": ["fitline"],
    }
    assert [name for name, service in services.items() if "ports" in service] == ["nginx"]


def test_compose_file_without_password_is_rejected():
    completed = run_compose_config(POSTGRES_PASSWORD="")
    assert completed.returncode == 1
    assert "set POSTGRES_PASSWORD" in completed.stderr


@pytest.fixture(scope="module")
def replica(tmp_path_factory):
    with run_server({"FITLINE_DATA_DIR": str(tmp_path_factory.mktemp("data"))}) as server:
        yield server


@pytest.fixture(scope="module")
def proxy(replica):
    with run_nginx([replica]) as server:
        yield server


def test_nginx_above_rate_limit_returns_429_problem(replica):
    with run_nginx([replica], **{"500r/s": "1r/m", "burst=2000": "burst=5"}) as proxy:
        client = create_server_client(proxy.url)
        responses = [client.post("/fit", json=SMALL_FIT_BODY) for _ in range(8)]
    assert assert_success(responses[0])["slope"] == 2
    assert assert_problem(responses[-1], "rate_limited")
    assert (responses[-1].status_code, responses[-1].headers["Retry-After"]) == (429, "1")


@pytest.mark.parametrize(
    ("request_bytes", "status", "code"),
    [
        (build_post_head(1 << 30), 413, "too_large"),
        (b"GET /?" + b"at=1&" * 2000 + b" HTTP/1.1\r\nHost: a\r\n\r\n", 413, "too_large"),
        (b"GET / HTTP/1.1\r\nHost: a\r\nCookie: " + b"a" * 20_000 + b"\r\n\r\n", 400, "malformed_body"),
        (b"GET / HTTP/1.1\r\n\r\n", 400, "malformed_body"),
        (b"TRACE / HTTP/1.1\r\nHost: a\r\n\r\n", 405, "method_not_allowed"),
        (b"GET /metrics HTTP/1.1\r\nHost: a\r\n\r\n", 404, "not_found"),
        (b"GET /.problem/503 HTTP/1.1\r\nHost: a\r\n\r\n", 404, "not_found"),
    ],
    ids=["body", "url", "header", "no host", "method", "metrics", "internal"],
)
def test_nginx_error_responses_are_problems(proxy, request_bytes, status, code):
    with open_connection(proxy, request_bytes) as connection:
        response = read_response(connection)
    assert assert_problem(response, code)
    assert response.status_code == response.json()["status"] == status
    assert response.headers["Content-Type"] == "application/problem+json"
    assert "Retry-After" not in response.headers
