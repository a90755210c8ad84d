"""The instructor's page for one learner: their data and attempts, and the actions on them."""

from flask import Response, request

from fitline.lti.context import LaunchContext, Tool
from fitline.lti.views.results import render_results, resend_scores
from fitline.lti.views.roster import describe_grade


def handle_review_form(tool: Tool) -> Response:
    context = LaunchContext.from_request(tool, "instructor")
    score, message = context.link_class.get_score(request.form.get("learner", "")), None
    match None if score.is_archived else request.form.get("action"):
        case "grant":
            # A total, so that a form that is submitted twice grants one attempt.
            count = request.form.get("extra_attempts", -1, type=int)
            context.records.set_extra_attempts(context.exercise_id, score.learner, count)
            message = "One more attempt was granted."
        case "resend":
            resend_scores(context, [score])
            message = "The score will be sent again, unless the gradebook has a higher grade."
        case "reset":
            context.link_class.reset_user(score.user_id, is_new_term=False)
            return render_results(context, f"{score.display_name} starts again, with new data.")
    return _render_review(context, score.learner, message)


def _render_review(context: LaunchContext, learner: str, message: str | None) -> Response:
    score = context.link_class.get_score(learner)
    return context.render_page(
        "learner_review",
        message=message,
        score=score,
        grade_label=None if score.is_archived else describe_grade(score, context.fetch_grades(score.user_id)),
        has_line_item=context.session.line_item is not None,
        variant=context.exercises.get_variant(context.exercise_id, learner),
        progress=context.records.get_progress(context.exercise_id, learner),
        history=context.records.get_history(context.exercise_id, learner),
    )
