import json
import re
from typing import get_args

from fitline.api.errors import build_problem
from fitline.errors import ErrorCode, FitlineError
from tests.support.clients import assert_problem
from tests.support.processes import SMALL_FIT_BODY
from tests.support.servers import ROOT

MANUAL = (ROOT / "docs/errors.md").read_text()


def test_manual_lists_every_code_with_its_status():
    documented = {code: int(status) for status, code in re.findall(r"^\| (\d+) \| `(\w+)`", MANUAL, re.M)}
    codes = get_args(ErrorCode.__value__)
    assert documented == {code: build_problem(FitlineError(code, "")).status for code in codes}


def test_manual_example_equals_the_response(client):
    url, example = re.search(r"`POST (\S+)`:\s+```json(.*?)```", MANUAL, re.S).groups()
    assert client.post(url, json=SMALL_FIT_BODY).json() == json.loads(example)


def test_unknown_url_returns_not_found_problem(client):
    assert "/docs" in assert_problem(client.get("/nowhere"), "not_found")


def test_wrong_method_returns_problem_and_allow_header(client):
    response = client.get("/fit")
    assert "POST" in assert_problem(response, "method_not_allowed")
    assert response.headers["Allow"] == "OPTIONS, POST"
