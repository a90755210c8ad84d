"""HTTP clients that validate every response against the OpenAPI spec."""

import httpx

from tests.support.servers import SSL_CONTEXT
from tests.support.spec import validate_response

# From the manual, not from the source. Every other code has status 422.
EXPECTED_STATUSES = {
    "malformed_body": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "not_acceptable": 406,
    "request_timeout": 408,
    "conflict": 409,
    "precondition_failed": 412,
    "too_large": 413,
    "unsupported_media_type": 415,
    "rate_limited": 429,
    "internal_error": 500,
    "unavailable": 503,
}


def _create_client(key, **options):
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    hooks = {"response": [validate_response]}
    return httpx.Client(headers=headers, event_hooks=hooks, trust_env=False, timeout=60, **options)


def create_app_client(app, key=None):
    return _create_client(key, transport=httpx.WSGITransport(app), base_url="http://fitline.test")


def create_server_client(url, key=None):
    return _create_client(key, base_url=url, verify=SSL_CONTEXT)


def assert_success(response):
    assert response.status_code in (200, 201), response.text
    return response.json()


def assert_problem(response, code):
    """Asserts the problem's code and HTTP status, and returns its detail."""
    problem = response.json()
    assert problem.get("code") == code, problem
    assert response.status_code == problem["status"] == EXPECTED_STATUSES.get(code, 422), problem
    return problem["detail"]


def get_note_codes(result):
    return {note["code"] for note in result["notes"]}
