from types import SimpleNamespace

import msgspec

from fitline.lti.protocol.claims import IdClaim, LaunchClaims
from fitline.lti.protocol.session import create_session

PLATFORM = SimpleNamespace(id="platform-1", issuer="https://lms.test", client_id="client-1")
CLAIMS = LaunchClaims(
    iss="https://lms.test",
    aud="client-1",
    exp=0,
    iat=0,
    nonce="nonce",
    sub="user-1",
    version="1.3.0",
    message_type="LtiResourceLinkRequest",
    deployment_id="deployment-1",
    context=IdClaim("course-1"),
    resource_link=IdClaim("link-1"),
)


def test_session_keeps_released_field_names_and_pseudonyms():
    """The expected values were computed by release 0.1.0."""
    session = create_session(CLAIMS, PLATFORM)
    assert msgspec.to_builtins(session) == {
        "platform_id": "platform-1",
        "deployment_id": "deployment-1",
        "role": "guest",
        "user_id": "user-1",
        "name": None,
        "person": "dba2b7e169b908183767f266",
        "course": "60cc62acbcf84a9327d44740",
        "link": "ce1bccf4a1b8f6dacfdd5d46",
        "exercise_id": None,
        "line_item": None,
        "link_request": None,
    }
    assert session.learner_id == "lti-ce1bccf4a1b8f6dacfdd5d46-8d2017b13d7180f41f6eefaa"
