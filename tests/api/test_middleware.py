"""CORS and the path prefix."""

import pytest

from fitline.app import create_app
from fitline.settings import load_settings
from tests.support.clients import create_app_client
from tests.support.processes import SMALL_FIT_BODY

ORIGIN = "https://school.example"
IPV6_ORIGIN = "http://[::1]:81"
ALLOW_ORIGIN = "Access-Control-Allow-Origin"


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def client_factory(environment, key):
    return lambda **variables: create_app_client(create_app(load_settings(environment | variables)), key)


def test_cors_is_disabled_by_default(client_factory):
    assert ALLOW_ORIGIN not in client_factory().get("/health", headers={"Origin": ORIGIN}).headers


@pytest.mark.parametrize("origin", [ORIGIN, IPV6_ORIGIN])
def test_cors_listed_origin_can_read_an_error_response(client_factory, origin):
    client = client_factory(FITLINE_CORS_ORIGINS=f"{IPV6_ORIGIN}, {ORIGIN}/")
    response = client.post("/fit", json={}, headers={"Origin": origin})
    assert (response.status_code, response.headers[ALLOW_ORIGIN]) == (422, origin)
    assert "X-Request-Id" in response.headers["Access-Control-Expose-Headers"]
    assert "Access-Control-Allow-Credentials" not in response.headers
    assert response.headers["Vary"] == "Origin"


@pytest.mark.parametrize("origin", [f"{ORIGIN}.other.example", "https://school-example", "http://1:81", None])
def test_cors_unlisted_origin_gets_only_the_vary_header(client_factory, origin):
    client = client_factory(FITLINE_CORS_ORIGINS=f"{IPV6_ORIGIN}, {ORIGIN}/")
    response = client.post("/fit", json=SMALL_FIT_BODY, headers={"Origin": origin} if origin else {})
    assert ALLOW_ORIGIN not in response.headers
    assert response.headers["Vary"] == "Origin"


def test_cors_preflight_without_api_key_succeeds(client_factory):
    client = client_factory(FITLINE_CORS_ORIGINS="*", FITLINE_REQUIRE_KEY="true")
    del client.headers["Authorization"]
    headers = {
        "Origin": ORIGIN,
        "Access-Control-Request-Method": "PATCH",
        "Access-Control-Request-Headers": "authorization,if-match",
    }
    response = client.options("/datasets/a", headers=headers)
    assert (response.status_code, response.headers[ALLOW_ORIGIN]) == (200, "*")
    assert "PATCH" in response.headers["Access-Control-Allow-Methods"]
    assert response.headers["Access-Control-Allow-Headers"] == "authorization, if-match"


@pytest.mark.parametrize("path", ["/datasets", "/tools/stats/datasets"], ids=["stripped", "unstripped"])
@pytest.mark.parametrize(
    "variables", [{"FITLINE_PATH_PREFIX": "/tools/stats/"}, {"FITLINE_PUBLIC_URL": f"{ORIGIN}/tools/stats"}]
)
def test_location_header_includes_the_path_prefix(client_factory, variables, path):
    response = client_factory(**variables).post(path, json=SMALL_FIT_BODY)
    assert response.headers["Location"] == f"/tools/stats/datasets/{response.json()['id']}"


@pytest.mark.parametrize("path", ["/datasets", "/統計/datasets"], ids=["stripped", "unstripped"])
def test_non_ascii_path_prefix_is_matched_and_percent_encoded(environment, key, path):
    # httpx's WSGI transport does not encode `PATH_INFO` as Latin-1.
    client = create_app(load_settings(environment | {"FITLINE_PATH_PREFIX": "/統計"})).test_client()
    response = client.post(path, json=SMALL_FIT_BODY, headers={"Authorization": f"Bearer {key}"})
    assert response.headers["Location"] == f"/%E7%B5%B1%E8%A8%88/datasets/{response.json['id']}"


def test_path_prefix_equal_to_a_route_is_not_stripped(client_factory):
    assert client_factory(FITLINE_PATH_PREFIX="/fit").post("/fit", json=SMALL_FIT_BODY).json()["slope"] == 2
