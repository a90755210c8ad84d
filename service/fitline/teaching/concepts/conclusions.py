"""Questions on what the learner's data support: a prediction, a relationship, or a cause."""

from fitline.formatting import format_input, format_p_value
from fitline.numerics.rational import to_rational
from fitline.regression.inference import compute_model_p_value
from fitline.teaching.concepts.multiple_choice import QuestionContext, QuestionDraft, Statement
from fitline.teaching.exercises.data_generator import draw_value_inside, draw_value_outside
from fitline.teaching.exercises.plan import ExerciseQuestion
from fitline.teaching.problem import ProblemData
from fitline.teaching.solutions.display_numbers import DATA_DIGITS, format_prose_number
from fitline.teaching.solutions.phrases import describe_range, is_outside_range

# Within this fraction of alpha, a rounded t or a printed table could give the other decision.
_ALPHA_MARGIN = 0.1


def is_decision_borderline(problem: ProblemData, spec: ExerciseQuestion) -> bool:
    return abs(_compute_p_value(problem) / spec.significance_level - 1) < _ALPHA_MARGIN


def draft_extrapolation_question(context: QuestionContext) -> QuestionDraft:
    problem, rng = context.problem, context.rng
    x, value_range = problem.x, problem.range_x
    assert value_range
    if context.spec.at is None:
        at = rng.draw_item([draw_value_inside, draw_value_outside])(value_range, rng)
    else:
        at = to_rational(context.spec.at)
    is_outside, value = is_outside_range(at, value_range), x.attach_unit(format_prose_number(at, DATA_DIGITS))
    feedback = "Compare this value with the smallest and the largest x in the data, not with the y values."
    statements = [
        Statement(
            "Interpolation, because this value is within the range of x", " in the data that gave the line"
        ).mark_wrong_unless(not is_outside, "range_misread", feedback),
        Statement(
            "Extrapolation, because this value is outside the range of x", " in the data used for the line"
        ).mark_wrong_unless(is_outside, "range_misread", feedback),
        Statement(
            "Interpolation, because a fitted line holds for every value of x",
            ", however large or small it is",
            "line_holds_everywhere",
            "The equation gives a number for any x, but the data support it only over their own range.",
        ),
        Statement(
            "Extrapolation, because that is the name for any prediction",
            " about a case that is not in the data",
            "new_case_as_extrapolation",
            "Not every prediction is an extrapolation. It depends on where its x lies, relative to the data.",
        ),
    ]
    return QuestionDraft(
        f"The line is used to predict {problem.y.name} when {x.name} is {value}.",
        "Is this interpolation or extrapolation, and why?",
        statements,
        f"In the data, {x.name} runs {describe_range(x, value_range)}. A prediction outside that range is "
        "an extrapolation, and the pattern may not continue there.",
    )


def draft_test_question(context: QuestionContext) -> QuestionDraft:
    problem, alpha = context.problem, context.spec.significance_level
    is_significant = _compute_p_value(problem) <= alpha
    feedback = "Compare p with the significance level. Only a p at or below that level rejects H₀."
    statements = [
        Statement(
            "Reject H₀: there is enough evidence of a linear relationship",
            " between the two in the population",
        ).mark_wrong_unless(is_significant, "reversed_decision", feedback),
        Statement(
            "Do not reject H₀: there is too little evidence of a linear relationship",
            " between them in the population",
        ).mark_wrong_unless(not is_significant, "reversed_decision", feedback),
        Statement(
            "Do not reject H₀: the test proves that there is no linear relationship",
            " between them in the population",
            "null_accepted",
            "A test never proves H₀. Even a large p may only mean that the sample is too small.",
        ),
        Statement(
            "Reject H₀: the p-value is the probability that H₀ is true",
            ", and that probability is small enough",
            "p_as_probability_of_null",
            "p assumes that H₀ is true. It is the probability of a slope at least this far from 0, not the "
            "probability of H₀.",
        ),
    ]
    premise = (
        f"Test H₀, that the population slope of {problem.y.name} on {problem.x.name} is 0, against a "
        f"two-sided alternative, at a significance level of {format_input(alpha)}."
    )
    return QuestionDraft(premise, "What is the conclusion?", statements, _explain_decision(problem, alpha))


def draft_causation_question(context: QuestionContext) -> QuestionDraft:
    problem = context.problem
    x, y = problem.x.name, problem.y.name
    task = f"Do the data show that changing {x} causes {y} to change?"
    statements = [
        Statement(
            "Yes, because r is not 0, and a correlation shows a cause",
            ", whichever way the data were collected",
            "association_as_cause",
            "A correlation can come from chance, from a third variable, or from y influencing x.",
        ),
        Statement(
            "No, because only a correlation of 1 or −1 can show a cause",
            ", and these points are not all on the line",
            "cause_needs_perfect_fit",
            "A real cause can have a weak correlation. The design of the study matters, not the size of r.",
        ),
    ]
    if context.spec.randomized:
        alpha = context.spec.significance_level
        premise = (
            f"The data are from an experiment, in which the values of {x} were assigned at random. Use a "
            f"significance level of {format_input(alpha)}."
        )
        statements += _list_experiment_statements(_compute_p_value(problem) <= alpha)
        explanation = f"Random assignment rules out confounding. {_explain_decision(problem, alpha)}"
        return QuestionDraft(premise, task, statements, explanation)
    statements += [
        Statement(
            "No, because a third variable could be influencing both of them",
            ", which this design cannot rule out",
        ),
        Statement(
            "Yes, provided that the slope is statistically significant",
            ", because that rules out any other explanation",
            "significance_as_cause",
            "Significance makes chance a poor explanation. It does not rule out a confounding variable.",
        ),
        Statement(
            "No, because the data prove that neither one affects the other",
            ", as in every study of this design",
            "cause_ruled_out",
            "Failing to show a cause is not the same as showing that there is none.",
        ),
    ]
    premise = f"The data are observational: nobody assigned the values of {x}."
    explanation = "Without random assignment, even a strong and significant association may be confounded."
    return QuestionDraft(premise, task, statements, explanation)


def _list_experiment_statements(is_significant: bool) -> list[Statement]:
    feedback = "The design could show a cause. Test the slope, and compare p with the significance level."
    return [
        Statement(
            "Yes, because x was randomized, and the slope is significant", " at the level that was chosen"
        ).mark_wrong_unless(is_significant, "reversed_decision", feedback),
        Statement(
            "No, because x was randomized, but the slope is not significant", " at the level that was chosen"
        ).mark_wrong_unless(not is_significant, "reversed_decision", feedback),
        Statement(
            "No, because a regression can never be evidence of a cause",
            ", whichever way the data were collected",
            "design_ignored",
            "That caution is for observational data. Random assignment rules out confounding variables.",
        ),
    ]


def _compute_p_value(problem: ProblemData) -> float:
    p_value = compute_model_p_value(problem.regression.fit)
    assert p_value is not None
    return p_value


def _explain_decision(problem: ProblemData, alpha: float) -> str:
    p_value = _compute_p_value(problem)
    relation = "above" if p_value > alpha else "below"
    return f"For the slope, {format_p_value(p_value, alpha, '≈')}, which is {relation} {format_input(alpha)}."
