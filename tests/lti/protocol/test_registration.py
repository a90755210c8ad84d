from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from fitline.lti.protocol import tool_keys
from fitline.services.platforms import create_invitation, list_platforms
from tests.lti.drivers import Course, Page, add_lms, create_exercise, invoke_cli, parse_query, sqlite_only
from tests.lti.fake_platform import LTI_CLAIM_PREFIX, RESULT_SCOPE, SCORE_SCOPE, TOOL_CONFIGURATION
from tests.support.clients import create_app_client


@pytest.fixture
def register(app, environment, lms):
    url = invoke_cli(environment, "lti", "invite", "tests").output.strip()
    assert url.startswith("https://fitline.test/stats/lti/register?")
    params = parse_query(url) | {"openid_configuration": f"{lms.url}/configuration"}
    return lambda **overrides: Page(
        create_app_client(app).get("/lti/register", params=params | overrides), None
    )


def is_deployment_allowed(app, lms, deployment):
    overrides = {f"{LTI_CLAIM_PREFIX}deployment_id": deployment}
    return Course(lms, create_app_client(app), None).launch(overrides=overrides).status == 303


def test_invitation_registers_exactly_one_platform(app, database, lms, register):
    assert "is registered" in register(registration_token="secret").text
    ((tool, authorization),) = lms.registration_requests
    assert authorization.token == "secret"
    assert tool["initiate_login_uri"] == "https://fitline.test/stats/lti/login"
    assert tool["redirect_uris"] == ["https://fitline.test/stats/lti/launch"]
    assert tool["jwks_uri"] == "https://fitline.test/stats/lti/jwks"
    assert (tool["scope"], tool[TOOL_CONFIGURATION]["claims"]) == (
        f"{SCORE_SCOPE} {RESULT_SCOPE}",
        ["iss", "sub", "name"],
    )
    assert tool[TOOL_CONFIGURATION]["messages"][0]["placements"] == [
        "https://canvas.instructure.com/lti/assignment_selection"
    ]
    (platform,) = list_platforms(database)
    assert (platform.workspace, platform.token_audience) == ("tests", f"{lms.url}/token")
    assert "unknown, used or expired" in register().text
    assert lms.request_paths == ["/configuration", "/register"]


@sqlite_only
@pytest.mark.parametrize(("vendor", "allows_other_deployments"), [("canvas", True), ("moodle", False)])
def test_registration_response_with_deployment_id_restricts_deployments(
    app, lms, register, vendor, allows_other_deployments
):
    lms.vendor = vendor
    register()
    assert is_deployment_allowed(app, lms, "deployment-1")
    assert is_deployment_allowed(app, lms, "deployment-2") is allows_other_deployments


@sqlite_only
def test_registration_accepts_missing_token_and_custom_audience(database, lms, register):
    lms.configuration_overrides = {"authorization_server": "https://auth.lms.test/token"}
    assert register().status == 200
    assert lms.registration_requests[0][1] is None
    assert list_platforms(database)[0].token_audience == "https://auth.lms.test/token"


@sqlite_only
def test_registration_requests_only_supported_scopes(lms, register):
    lms.scopes = {SCORE_SCOPE}
    register()
    assert lms.registration_requests[0][0]["scope"] == SCORE_SCOPE


@sqlite_only
def test_registration_allows_scores_to_canvas_account_domain(
    app, authenticated_client, lms, register, outbox
):
    lms.account_url = lms.url.replace("localhost", "127.0.0.1")
    register()
    Course(lms, create_app_client(app), create_exercise(authenticated_client)).launch().submit_for_score(1)
    outbox.drain()
    assert lms.get_grade("learner-1") == 1


def test_invalid_invitation_causes_no_platform_request(database, workspace_id, lms, register):
    for invitation in ("", "unknown", create_invitation(database, workspace_id, timedelta(0))):
        assert register(invitation=invitation).status == 403
    assert lms.request_paths == []


def test_concurrent_registrations_consume_invitation_once(lms, register):
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(lambda _: register().status, range(4))) == [200, 403, 403, 403]


def test_invalid_configuration_is_rejected_and_invitation_stays_valid(database, lms, register):
    for overrides, reason in [
        ({"issuer": "https://other.test"}, "is not under the issuer"),
        ({"issuer": f"{lms.url}/config"}, "is not under the issuer"),
        ({"token_endpoint": "http://lms.test/token"}, "https://"),
        ({"jwks_uri": None}, "jwks_uri"),
        ({"registration_endpoint": f"{lms.url}/missing"}, "404"),
    ]:
        lms.configuration_overrides = overrides
        assert reason in register().text
    assert (lms.registration_requests, list_platforms(database)) == ([], [])
    lms.configuration_overrides = {}
    assert register().status == 200


def test_duplicate_registration_is_rejected_and_changes_nothing(
    database, environment, lms, platform_id, register
):
    original_platforms = list_platforms(database)
    assert register().status == 409
    assert "registered already" in add_lms(environment, lms).output
    assert list_platforms(database) == original_platforms


def test_allow_command_adds_deployment(app, environment, lms, platform_id):
    assert not is_deployment_allowed(app, lms, "deployment-2")
    invoke_cli(environment, "lti", "allow", platform_id, "--deployment", "deployment-2")
    assert is_deployment_allowed(app, lms, "deployment-2")
    output = invoke_cli(environment, "lti", "list").output
    assert output.startswith(platform_id)
    assert "deployment-1, deployment-2" in output


@sqlite_only
def test_lti_command_with_invalid_arguments_reports_cause(environment, lms):
    for result, reason in [
        (add_lms(environment, lms, workspace="typo"), "no workspace `typo`"),
        (add_lms(environment, lms, "--address", lms.url), "--deployment or --any-deployment"),
        (add_lms(environment | {"FITLINE_LTI_ALLOW_LOOPBACK_HTTP": ""}, lms), "https://"),
        (
            invoke_cli(environment | {"FITLINE_PUBLIC_URL": ""}, "lti", "invite", "tests"),
            "FITLINE_PUBLIC_URL",
        ),
        (invoke_cli(environment, "lti", "remove", "typo", "--yes"), "not registered"),
    ]:
        assert result.exit_code != 0
        assert reason in result.output


def test_concurrent_first_key_requests_return_same_key(database):
    with ThreadPoolExecutor(3) as pool:
        key_lists = list(pool.map(tool_keys.get_private_keys, [database] * 3))
    assert len(key_lists[0]) == 1
    assert key_lists == [key_lists[0]] * 3


def test_rotated_key_stays_published_unless_revoked(course, environment, outbox):
    def get_published_key_ids():
        keys = course.client.get("/lti/jwks").json()["keys"]
        assert all(key.keys() == {"kty", "n", "e", "kid", "use", "alg"} for key in keys)
        return [key["kid"] for key in keys]

    page, (first,) = course.launch(), get_published_key_ids()
    invoke_cli(environment, "lti", "rotate-key")
    previous, second = get_published_key_ids()
    assert previous == first != second
    page = page.submit_for_score(1)
    outbox.drain()
    assert course.lms.get_grade("learner-1") == 1
    invoke_cli(environment, "lti", "rotate-key", "--revoke")
    (third,) = get_published_key_ids()
    assert third not in (first, second)
    assert page.post("answer").status == 403
