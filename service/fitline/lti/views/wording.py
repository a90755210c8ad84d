"""The form that corrects the wording of a live exercise, for one course."""

from flask import Response, request

from fitline.api.schemas.base import load_options
from fitline.api.schemas.exercises import WordingSchema
from fitline.errors import FitlineError
from fitline.lti.context import LaunchContext, Tool
from fitline.lti.views.exercise_form import read_fields
from fitline.lti.views.results import render_results
from fitline.teaching.exercises.plan import ExercisePlan


def handle_wording_form(tool: Tool) -> Response:
    context = LaunchContext.from_request(tool, "instructor")
    plan, errors = context.exercises.get_plan(context.exercise_id), {}
    form = _build_form(plan)
    if request.form.get("action") == "save":
        submitted = read_fields(request.form)
        form = {name: submitted.get(name, value) for name, value in form.items()}
        prompts = [form[name] for name in form if name.startswith("prompts.")]
        body = {name: form[name] for name in form if "." not in name} | {"prompts": prompts}
        try:
            context.courses.reword_exercise(context.exercise_id, load_options(WordingSchema, body))
            return render_results(context, "The wording was saved. No data or score has changed.")
        except FitlineError as error:
            if error.code != "invalid_input":
                raise
            errors = {name: " ".join(messages) for name, messages in error.errors.items()}
    sample = context.exercises.get_sample(context.exercise_id).variant
    return context.render_page("wording", 422 if errors else 200, form=form, errors=errors, sample=sample)


def _build_form(plan: ExercisePlan) -> dict[str, str]:
    x, y = plan.source.x, plan.source.y
    texts = {"name": plan.name, "story": plan.story}
    texts |= {"x_name": x.name, "x_unit": x.unit, "y_name": y.name, "y_unit": y.unit}
    texts |= {f"prompts.{index}": question.prompt for index, question in enumerate(plan.questions)}
    return {name: text or "" for name, text in texts.items()}
