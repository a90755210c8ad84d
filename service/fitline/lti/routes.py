"""The routes under /lti."""

from functools import partial

from flask import Blueprint, Flask, request

from fitline.api.context import AppState
from fitline.lti.protocol.urls import build_tool_url
lazy from fitline.lti.context import Tool
lazy from fitline.lti.views import (
    deep_linking,
    launch,
    learner,
    learner_review,
    registration,
    rendering,
    results,
    wording,
)

MAX_BODY_BYTES = 256 * 1024


def register_routes(app: Flask, state: AppState) -> None:
    if state.settings.public_url is None:
        # LTI is disabled: `build_tool_url` raises a 404 that says so, and the lazy imports never load.
        app.add_url_rule(
            "/lti/<name>", "lti", partial(build_tool_url, state.settings), methods=["GET", "POST"]
        )
        return
    tool = app.extensions["lti"] = Tool(state)
    blueprint = Blueprint("lti", __name__, url_prefix="/lti", static_folder="static")
    for name, view, methods in (
        ("jwks", registration.get_jwks, ["GET"]),
        ("register", registration.register_platform, ["GET"]),
        ("login", launch.initiate_login, ["GET", "POST"]),
        ("proceed", launch.send_authentication_request, ["GET"]),
        ("launch", launch.handle_launch, ["POST"]),
        ("choose", deep_linking.show_content_selection, ["POST"]),
        ("preview", deep_linking.preview_exercise, ["POST"]),
        ("compose", deep_linking.handle_exercise_form, ["POST"]),
        ("place", deep_linking.select_content, ["POST"]),
        ("answer", learner.submit_attempt, ["POST"]),
        ("data", learner.download_data, ["POST"]),
        ("learner", learner_review.handle_review_form, ["POST"]),
        ("wording", wording.handle_wording_form, ["POST"]),
        ("results", results.handle_results_form, ["POST"]),
    ):
        blueprint.add_url_rule(f"/{name}", name, partial(view, tool), methods=methods)
    blueprint.before_request(partial(_limit_body_size, tool))
    blueprint.register_error_handler(Exception, rendering.render_error_page)
    app.register_blueprint(blueprint)
    app.extensions["on_worker_start"].append(tool.outbox.start)


def _limit_body_size(tool: Tool) -> None:
    has_upload = request.endpoint == "lti.compose"
    max_bytes = max(MAX_BODY_BYTES, tool.upload_limits.max_body_bytes) if has_upload else MAX_BODY_BYTES
    request.max_content_length = request.max_form_memory_size = max_bytes
