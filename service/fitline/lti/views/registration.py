"""The endpoints that a platform uses to register the tool and to verify its messages."""

import msgspec
from flask import Response, request

from fitline.errors import FitlineError
from fitline.lti.context import Tool
from fitline.lti.protocol.registration import register_by_invitation
from fitline.lti.protocol.tool_keys import build_public_jwks
from fitline.lti.views.rendering import render_page


def get_jwks(tool: Tool) -> Response:
    return Response(msgspec.json.encode(build_public_jwks(tool.database)), content_type="application/json")


def register_platform(tool: Tool) -> Response:
    if (configuration_url := request.args.get("openid_configuration")) is None:
        detail = (
            "`openid_configuration` is missing. Paste this URL into your LMS's Dynamic Registration form."
        )
        raise FitlineError("invalid_input", detail)
    invitation, token = request.args.get("invitation", ""), request.args.get("registration_token", "")
    register_by_invitation(tool.settings, tool.database, invitation, configuration_url, token)
    return render_page("registration_complete")
