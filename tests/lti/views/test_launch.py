import base64
import json
import time
from datetime import timedelta
from unittest.mock import Mock

import jwt
import pytest

from fitline.app import create_app
from fitline.lti.protocol import jwks_cache, session
from fitline.numerics.budget import BudgetExceededError
from fitline.services.exercises import ExerciseService
from fitline.store.lti import logins
from tests.lti.drivers import Course, Page, add_lms, invoke_cli, parse_query, sqlite_only
from tests.lti.fake_platform import LTI_CLAIM_PREFIX, FakePlatform, get_key_pair
from tests.support.clients import assert_problem, create_app_client

pytestmark = pytest.mark.usefixtures("stub_plots")


def assert_forbidden(page, reason):
    assert (page.status, page.response.headers["Content-Type"]) == (403, "text/html; charset=utf-8")
    assert reason in page.text
    assert 'name="token"' not in page.html


def test_login_and_launch_on_different_replicas_succeed(course, settings):
    replica = create_app(settings)
    page = Course(course.lms, create_app_client(replica), None).post_launch(
        *course.log_in(course.build_request())
    )
    assert "Study time" in page.text
    assert Page(page.response, course.client).submit_for_score(1).status == 200
    replica.extensions["fitline"].database.close()


@sqlite_only
def test_launch_with_invalid_claim_is_rejected_with_reason(course):
    for overrides, reason in [
        ({"iss": "https://other.test"}, "issuer is https://other.test"),
        ({"aud": "client-2"}, "audience"),
        ({"azp": "client-2"}, "authorized party"),
        ({"aud": ["client-1", "client-2"], "azp": None}, "authorized party"),
        ({f"{LTI_CLAIM_PREFIX}deployment_id": "deployment-2"}, "deployment deployment-2 is not registered"),
        ({f"{LTI_CLAIM_PREFIX}deployment_id": None}, "deployment_id"),
        ({"exp": time.time() - 120}, "expired"),
        ({"exp": None}, "missing required field exp"),
        ({"exp": "never"}, "exp"),
        ({"iat": time.time() + 600}, "in the future"),
        ({"nonce": "another"}, "nonce"),
        ({"nonce": None}, "nonce"),
        ({f"{LTI_CLAIM_PREFIX}version": "1.1"}, "version"),
        ({f"{LTI_CLAIM_PREFIX}message_type": "LtiSubmissionReviewRequest"}, "message_type"),
        ({f"{LTI_CLAIM_PREFIX}resource_link": None}, "resource_link"),
        ({"sub": None}, "has no sub claim"),
        ({"sub": "a\0b"}, "sub"),
    ]:
        assert_forbidden(course.launch(overrides=overrides), reason)


@sqlite_only
def test_launch_with_valid_claim_variations_is_accepted(course):
    for overrides in [
        {"iat": time.time() + 10, "nbf": time.time() + 10},
        {"aud": ["client-1"], "azp": None},
        {"aud": ["client-1", "another"]},
        {"name": None, f"{LTI_CLAIM_PREFIX}context": None},
        {f"{LTI_CLAIM_PREFIX}roles": ["Learner"]},
    ]:
        assert course.launch(overrides=overrides).get_field("attempt") == "1"


@sqlite_only
def test_launch_with_invalid_signature_is_rejected(course):
    def encode_segment(value):
        return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")

    for forge_token in [
        lambda claims, header, _: jwt.encode(claims, get_key_pair(1)[0], "RS256", header),
        lambda claims, header, _: jwt.encode(claims, "a secret" * 8, "HS256", {"kid": header["kid"]}),
        lambda claims, header, _: f"{encode_segment(header | {'alg': 'none'})}.{encode_segment(claims)}.",
        lambda claims, header, signature: (
            f"{encode_segment(header)}.{encode_segment(claims | {'sub': 'learner-2'})}.{signature}"
        ),
        lambda claims, header, signature: (
            f"{encode_segment(header | {'kid': [1]})}.{encode_segment(claims)}.{signature}"
        ),
        lambda claims, header, signature: f"{encode_segment(['alg'])}.{encode_segment(claims)}.{signature}",
        lambda *_: "é.é",
        lambda *_: "",
    ]:
        form, cookie = course.log_in(course.build_request())
        token = form["id_token"]
        parts = jwt.decode(token, options={"verify_signature": False}), jwt.get_unverified_header(token)
        assert_forbidden(
            course.post_launch(form | {"id_token": forge_token(*parts, token.split(".")[2])}, cookie),
            "signature",
        )


def test_replayed_launch_is_rejected_even_with_new_state(course):
    form, cookie = course.log_in(course.build_request())
    assert course.post_launch(form, cookie).status == 200
    assert_forbidden(course.post_launch(form, cookie), "valid only once")
    new_form, cookie = course.log_in(course.build_request())
    assert_forbidden(course.post_launch(form | {"state": new_form["state"]}, cookie), "nonce")


def test_launch_from_other_browser_is_rejected(course):
    form, cookie = course.log_in(course.build_request())
    forged_cookie = {"Cookie": f"__Host-fitline-{form['state']}={form['state']}"}
    for headers in ({}, forged_cookie, course.log_in(course.build_request())[1]):
        assert_forbidden(course.post_launch(form, headers), "another browser")
    assert_forbidden(course.post_launch(form | {"state": "\0"}, cookie), "state")
    assert course.post_launch(form, cookie).status == 200


def test_launch_after_login_expiry_is_rejected(course, monkeypatch):
    monkeypatch.setattr(logins, "LIFETIME", timedelta(0))
    assert_forbidden(course.post_launch(*course.log_in(course.build_request())), "expired")


@sqlite_only
def test_login_by_post_sets_partitioned_cookie(course):
    response = course.client.post(
        "/lti/login", data=parse_query(course.lms.build_login_url(course.build_request()))
    )
    assert response.headers["Location"].startswith("https://fitline.test/stats/lti/proceed?")
    attributes = set(response.headers["Set-Cookie"].split("; "))
    assert {"Secure", "HttpOnly", "SameSite=None", "Partitioned"} <= attributes


def test_login_from_unregistered_platform_is_rejected(course):
    for params in ({"iss": "https://other.test"}, {"iss": course.lms.url, "client_id": "client-2"}):
        page = Page(course.client.get("/lti/login", params=params | {"login_hint": "1"}), None)
        assert_forbidden(page, "is not registered")
    assert course.client.get("/lti/login", params={"iss": "\0", "login_hint": "1"}).status_code == 422


@sqlite_only
def test_login_requires_client_id_only_for_shared_issuer(course, environment):
    params = {"iss": course.lms.url, "login_hint": "1"}
    assert course.client.get("/lti/login", params=params).status_code == 303
    add_lms(
        environment, FakePlatform(url=course.lms.url, tool_url="", tool_client=None, client_id="client-2")
    )
    assert "has 2 registrations" in course.client.get("/lti/login", params=params).text


@sqlite_only
def test_authentication_error_is_shown_escaped(course):
    page = course.post_launch({"error": "access_denied", "error_description": "<b>No</b>"}, {})
    assert_forbidden(page, "access_denied <b>No</b>")


@sqlite_only
def test_oversized_body_returns_413(course):
    assert course.post_launch({"id_token": "a" * 300_000}, {}).status == 413


@sqlite_only
@pytest.mark.parametrize(
    ("error", "status", "phrase"),
    [
        (BudgetExceededError(12, 5, "Use fewer rows."), 422, "12 s exceeds FITLINE_MAX_WORK_SECONDS (5)"),
        (MemoryError("internal detail"), 503, "out of memory"),
    ],
)
def test_exception_in_view_renders_error_page_with_api_status(course, monkeypatch, error, status, phrase):
    monkeypatch.setattr(ExerciseService, "get_variant", Mock(side_effect=error))
    page = course.launch()
    assert (page.status, page.response.headers["Content-Type"]) == (status, "text/html; charset=utf-8")
    assert phrase in page.text
    assert "internal detail" not in page.text


@sqlite_only
def test_new_platform_key_is_fetched_once(course):
    for key_index in (0, 0, 1, 1):
        course.lms.set_signing_key(key_index)
        assert course.launch().status == 200
    assert course.lms.request_paths == ["/keys", "/keys"]


@sqlite_only
def test_unknown_key_ids_share_one_jwks_fetch(course):
    assert course.launch().status == 200
    for kid in "abc":
        form, cookie = course.log_in(course.build_request())
        token = jwt.encode({}, get_key_pair(1)[0], "RS256", {"kid": kid})
        assert_forbidden(
            course.post_launch(form | {"id_token": token}, cookie), "is not in the LMS's key set"
        )
    assert course.launch().status == 200
    assert course.lms.request_paths == ["/keys", "/keys"]


@sqlite_only
def test_revoked_platform_key_is_rejected_after_cache_expiry(course, monkeypatch):
    assert course.launch().status == 200
    old_key_launch = course.log_in(course.build_request())
    course.lms.set_signing_key(1)
    monkeypatch.setattr(jwks_cache, "monotonic", lambda: time.monotonic() + jwks_cache.TTL_SECONDS)
    assert_forbidden(course.post_launch(*old_key_launch), "key set")


@sqlite_only
def test_tampered_or_expired_session_token_is_rejected(course, monkeypatch):
    page, other_page = course.launch(), course.launch("learner-2")
    tampered_token = (
        other_page.get_field("token").rsplit(".", 1)[0] + "." + page.get_field("token").rsplit(".", 1)[1]
    )
    for token in (tampered_token, "", "é"):
        assert_forbidden(page.post("answer", token=token), "session has expired or is invalid")
    monkeypatch.setattr(session, "SESSION_LIFETIME", timedelta(seconds=-1))
    assert_forbidden(page.submit_for_score(1), "expired")


def test_remove_platform_invalidates_sessions(course, environment, platform_id):
    page = course.launch().submit_for_score(0)
    assert invoke_cli(environment, "lti", "remove", platform_id, "--yes").exit_code == 0
    assert "not registered" in page.submit_for_score(1).text


@sqlite_only
def test_launch_without_exercise_redirects_to_explorer(course):
    for overrides in ({}, {f"{LTI_CLAIM_PREFIX}custom": [], "sub": None}):
        page = course.launch(custom={"page": "explorer"}, overrides=overrides)
        assert (page.status, page.response.headers["Location"]) == (303, "../")


def test_lti_without_public_url_returns_404_naming_setting(client):
    assert "FITLINE_PUBLIC_URL" in assert_problem(client.get("/lti/jwks"), "not_found")
