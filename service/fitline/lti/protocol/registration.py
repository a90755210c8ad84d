"""Platform registration, manual or by LTI Dynamic Registration."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct, field

from fitline.errors import FitlineError
from fitline.lti.protocol.claims import RESULT_SCOPE, SCORE_SCOPE, Identifier
from fitline.lti.protocol.http_client import PlatformHttpClient
from fitline.lti.protocol.urls import build_tool_url, parse_origin
from fitline.services.platforms import add_platform, consume_invitation
from fitline.settings import Settings
from fitline.store.database import Database
from fitline.store.lti.platforms import Registration

_TOOL_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration"
_PLATFORM_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-platform-configuration"
# Canvas's placements for an assignment and a module item, and Moodle's for an activity.
_PLACEMENTS = ("assignment_selection", "link_selection", "ContentArea")


class _SupportedMessage(Struct):
    type: str
    placements: list[str] = []


class _PlatformConfiguration(Struct):
    # Moodle 3.10 lists message types as strings.
    messages_supported: list[_SupportedMessage | str] = []
    # Hosted Canvas registers tools on a shared host, and has its line items on this one.
    account_domain: str | None = field(name="https://canvas.instructure.com/lti/account_domain", default=None)


class Endpoints(Struct):
    """A platform's URLs, with the field names of its OpenID configuration."""

    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    authorization_server: Identifier | None = None


class _OpenIdConfiguration(Endpoints, kw_only=True):
    registration_endpoint: str
    scopes_supported: list[str] | None = None
    platform: _PlatformConfiguration = field(
        name=_PLATFORM_CONFIGURATION, default_factory=_PlatformConfiguration
    )


class _ToolConfiguration(Struct):
    deployment_id: Identifier | None = None


class _RegistrationResponse(Struct):
    client_id: Identifier
    tool: _ToolConfiguration = field(name=_TOOL_CONFIGURATION, default_factory=_ToolConfiguration)


def build_registration(
    settings: Settings,
    endpoints: Endpoints,
    client_id: str,
    deployments: Iterable[str] | None,
    extra_urls: Iterable[str],
) -> Registration:
    """`deployments=None` allows any deployment. The origins of `extra_urls` are added to the allow-list."""
    return Registration(
        issuer=endpoints.issuer,
        client_id=client_id,
        auth_url=endpoints.authorization_endpoint,
        token_url=endpoints.token_endpoint,
        token_audience=endpoints.authorization_server or endpoints.token_endpoint,
        keys_url=endpoints.jwks_uri,
        origins=_collect_origins(settings, endpoints, extra_urls),
        deployments=None if deployments is None else tuple(deployments),
    )


def register_by_invitation(
    settings: Settings, database: Database, invitation: str, configuration_url: str, registration_token: str
) -> None:
    """Run Dynamic Registration. `registration_token` may be empty: D2L sends none."""
    with consume_invitation(database, invitation) as workspace_id:
        if not re.fullmatch(r"[!-~]*", registration_token):
            raise FitlineError("invalid_input", "`registration_token` is not a valid bearer token.")
        headers = {"Authorization": f"Bearer {registration_token}"} if registration_token else {}
        configuration = _fetch_openid_configuration(settings, configuration_url, headers)
        url = configuration.registration_endpoint
        urls = [url]
        if domain := configuration.platform.account_domain:
            urls.append(f"{urlsplit(url).scheme}://{domain}")
        client = PlatformHttpClient(settings, _collect_origins(settings, configuration, urls))
        body = msgspec.json.encode(_build_registration_request(settings, configuration))
        headers["Content-Type"] = "application/json"
        response = client.send_request("POST", url, headers, body).decode_json(_RegistrationResponse)
        # Canvas creates its deployments later, one for each account or course that installs the tool.
        deployments = [response.tool.deployment_id] if response.tool.deployment_id else None
        registration = build_registration(settings, configuration, response.client_id, deployments, urls)
        add_platform(database, workspace_id, registration)


def _collect_origins(settings: Settings, endpoints: Endpoints, extra_urls: Iterable[str]) -> tuple[str, ...]:
    urls = (endpoints.issuer, endpoints.authorization_endpoint, endpoints.token_endpoint, endpoints.jwks_uri)
    return tuple(sorted({parse_origin(url, settings) for url in (*urls, *extra_urls)}))


def _fetch_openid_configuration(
    settings: Settings, url: str, headers: dict[str, str]
) -> _OpenIdConfiguration:
    origin = parse_origin(url, settings)
    response = PlatformHttpClient(settings, [origin]).send_request("GET", url, headers)
    configuration = response.decode_json(_OpenIdConfiguration)
    # Without this check, any site could register under another platform's issuer.
    issuer, path = configuration.issuer, urlsplit(url).path
    is_under_issuer = parse_origin(issuer, settings) == origin and path.startswith(
        f"{urlsplit(issuer).path.rstrip('/')}/"
    )
    if not is_under_issuer or re.search(r"(\.|%2e){2}", path, re.IGNORECASE):
        detail = f"The `openid_configuration` URL is not under the issuer that it declares, `{issuer}`."
        raise FitlineError("forbidden", detail)
    # D2L requires this URL as the token audience. Canvas sends a host name, and accepts its token endpoint.
    if "://" not in (configuration.authorization_server or ""):
        configuration.authorization_server = None
    return configuration


def _build_registration_request(settings: Settings, configuration: _OpenIdConfiguration) -> dict[str, Any]:
    supported_scopes = configuration.scopes_supported
    has_results = supported_scopes is None or RESULT_SCOPE in supported_scopes
    launch_url = build_tool_url(settings, "launch")
    placements = [
        placement
        for message in configuration.platform.messages_supported
        if isinstance(message, _SupportedMessage) and message.type == "LtiDeepLinkingRequest"
        for placement in message.placements
        if placement.rpartition("/")[2] in _PLACEMENTS
    ]
    deep_linking = {"type": "LtiDeepLinkingRequest", "target_link_uri": launch_url, "label": "Fitline"}
    return {
        "application_type": "web",
        "client_name": "Fitline",
        "grant_types": ["client_credentials", "implicit"],
        "response_types": ["id_token"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": build_tool_url(settings, "login"),
        "redirect_uris": [launch_url],
        "jwks_uri": build_tool_url(settings, "jwks"),
        "scope": f"{SCORE_SCOPE} {RESULT_SCOPE}" if has_results else SCORE_SCOPE,
        _TOOL_CONFIGURATION: {
            "domain": urlsplit(launch_url).netloc,
            "description": "Regression exercises, with each learner's own data.",
            "target_link_uri": launch_url,
            "claims": ["iss", "sub", "name"],
            "messages": [deep_linking | ({"placements": placements} if placements else {})],
            "https://canvas.instructure.com/lti/privacy_level": "name_only",
        },
    }
