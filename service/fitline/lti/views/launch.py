"""The OpenID Connect launch flow: login initiation, authentication request and launch."""

import re
from typing import Any
from urllib.parse import urlencode

from flask import Response, request

from fitline.errors import FitlineError
from fitline.lti.context import LaunchContext, Tool
from fitline.lti.protocol.claims import LaunchClaims
from fitline.lti.protocol.id_token import verify_id_token
from fitline.lti.protocol.login import finish_login, resolve_platform, start_login
from fitline.lti.protocol.session import create_session
from fitline.lti.protocol.urls import build_tool_url
from fitline.lti.views.deep_linking import render_content_selection
from fitline.lti.views.learner import open_exercise, render_guest_page
from fitline.lti.views.rendering import SECURITY_HEADERS, render_page
from fitline.lti.views.results import render_results
from fitline.store.lti import logins
from fitline.store.lti.platforms import Platform

_LOGIN_PARAMETERS = ("iss", "client_id", "login_hint", "lti_message_hint")
# Browsers that block third-party cookies still accept partitioned ones.
_COOKIE_OPTIONS: dict[str, Any] = {"secure": True, "httponly": True, "samesite": "None", "partitioned": True}


def initiate_login(tool: Tool) -> Response:
    """Set the cookie that binds the login to this browser, and redirect to the cookie check."""
    platform, params = _parse_login_request(tool)
    state, cookie, nonce = start_login(tool.database, platform)
    response = _build_redirect(build_tool_url(tool.settings, "proceed"), **params, state=state, nonce=nonce)
    response.set_cookie(_get_cookie_name(state), cookie, logins.LIFETIME, **_COOKIE_OPTIONS)
    return response


def send_authentication_request(tool: Tool) -> Response:
    """Check the cookie before redirecting to the platform, which may accept each hint only once."""
    platform, params = _parse_login_request(tool)
    state = request.args.get("state", "")
    if _get_cookie_name(state) not in request.cookies:
        return render_page("new_window", allow_external_forms=True, login_params=params)
    return _build_redirect(
        platform.auth_url,
        **{name: value for name, value in params.items() if name.endswith("_hint")},
        scope="openid",
        response_type="id_token",
        response_mode="form_post",
        prompt="none",
        client_id=platform.client_id,
        redirect_uri=build_tool_url(tool.settings, "launch"),
        state=state,
        nonce=request.args.get("nonce", ""),
    )


def handle_launch(tool: Tool) -> Response:
    if "error" in request.form:
        reason = f"{request.form['error']} {request.form.get('error_description', '')}".strip()
        raise FitlineError("forbidden", f"The LMS rejected the authentication request: `{reason[:300]}`")
    state = request.form.get("state", "")
    cookie = request.cookies.get(_get_cookie_name(state)) if re.fullmatch("[0-9a-f]+", state) else None
    platform, nonce = finish_login(tool.database, state, cookie)
    claims = verify_id_token(request.form.get("id_token", ""), platform, nonce, tool.jwks_cache)
    response = _dispatch_launch(tool, platform, claims)
    response.delete_cookie(_get_cookie_name(state), **_COOKIE_OPTIONS)
    return response


def _dispatch_launch(tool: Tool, platform: Platform, claims: LaunchClaims) -> Response:
    if not claims.is_deep_linking and claims.exercise_id is None:
        if claims.role in ("instructor", "designer") and claims.get_custom_parameter("page") != "explorer":
            return render_page("no_content")
        return Response(status=303, headers={"Location": "../"})  # the explorer
    context = LaunchContext(tool, platform, create_session(claims, platform))
    if claims.is_deep_linking:
        return render_content_selection(context)
    if claims.role == "instructor":
        # A copied course has resource links that Deep Linking never placed in it.
        context.courses.place_exercise(context.exercise_id, is_author=False)
        return render_results(context)
    return open_exercise(context) if claims.role == "learner" else render_guest_page(context)


def _parse_login_request(tool: Tool) -> tuple[Platform, dict[str, str]]:
    params = {name: request.values[name] for name in _LOGIN_PARAMETERS if name in request.values}
    issuer = params.get("iss", "")
    if not (issuer and issuer.isprintable() and "login_hint" in params):
        detail = "A login requires `iss` and `login_hint`. Open Fitline from your course."
        raise FitlineError("invalid_input", detail)
    return resolve_platform(tool.database, issuer, params.get("client_id")), params


def _get_cookie_name(state: str) -> str:
    # One cookie per login, since a course page may have several iframes. `__Host-` keeps sibling domains
    # from setting it.
    return f"__Host-fitline-{state}"


def _build_redirect(url: str, **params: str) -> Response:
    location = f"{url}{'&' if '?' in url else '?'}{urlencode(params)}"
    return Response(status=303, headers=SECURITY_HEADERS | {"Location": location})
