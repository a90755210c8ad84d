"""Further attempts must not let a learner find a multiple-choice answer by elimination."""

import pytest

from tests.support.clients import assert_success
from tests.teaching.reference import build_exercise_body, compute_reference


@pytest.fixture
def backend():
    return "sqlite"


class Learner:
    """A learner of an exercise that asks for the slope and for its meaning."""

    def __init__(self, client, max_attempts):
        body = build_exercise_body("slope", "slope_meaning", max_attempts=max_attempts)
        self.client = client
        self.path = f"/exercises/{assert_success(client.post('/exercises', json=body))['id']}/variants/a"
        variant = assert_success(client.get(self.path))
        self.slope = float(compute_reference(variant["x"], variant["y"], "slope")[0])
        # An attempt that is then deleted shows the correct choice, since the variant stays the same.
        self.submit_answers(0, None)
        history = assert_success(client.get(f"{self.path}/history"))
        assert client.delete(self.path).status_code == 204
        self.correct_choice = history["attempts"][0]["answers"][1]["expected"]
        self.wrong_choice = "B" if self.correct_choice == "A" else "A"

    def submit_answers(self, *answers):
        return assert_success(self.client.post(f"{self.path}/attempts", json={"answers": answers}))


@pytest.mark.parametrize("max_attempts", [3, None])
def test_correct_choice_after_wrong_one_earns_no_credit_and_finishes(authenticated_client, max_attempts):
    learner = Learner(authenticated_client, max_attempts)
    assert not learner.submit_answers(12345, learner.wrong_choice)["finished"]
    attempt = learner.submit_answers(learner.slope, learner.correct_choice)
    assert [(answer["correct"], answer["credit"]) for answer in attempt["answers"]] == [(True, 1), (True, 0)]
    assert (attempt["best_score"], attempt["finished"], attempt["revealed"]) == (0.5, True, True)


def test_blank_is_not_a_first_choice_and_correct_first_choice_keeps_its_credit(authenticated_client):
    learner = Learner(authenticated_client, 4)
    for choice in (None, learner.correct_choice, learner.wrong_choice):
        learner.submit_answers(12345, choice)
    assert learner.submit_answers(learner.slope, learner.correct_choice)["score"] == 1


def test_granted_attempt_lets_finished_learner_correct_a_choice(authenticated_client):
    learner = Learner(authenticated_client, 3)
    for choice in (learner.wrong_choice, learner.correct_choice):
        learner.submit_answers(learner.slope, choice)
    progress = assert_success(authenticated_client.put(f"{learner.path}/extra-attempts", json={"count": 1}))
    assert not progress["finished"]
    assert learner.submit_answers(learner.slope, learner.correct_choice)["score"] == 1
