"""Drivers for the CLI and the LTI pages, without a browser."""

import html
import re
import statistics
from http.cookies import SimpleCookie
from urllib.parse import parse_qsl, urlsplit

import lxml.html
import pytest
from click.testing import CliRunner
from sqlalchemy import select

from fitline.cli.main import main
from fitline.store.metadata import metadata
from tests.lti.fake_platform import INSTRUCTOR, LEARNER, LaunchRequest
from tests.support.clients import assert_success

sqlite_only = pytest.mark.parametrize("backend", ["sqlite"])

LTI_SECRET = {"FITLINE_LTI_SECRET": "0123456789abcdef" * 4}
EXERCISE = {
    "name": "Study time",
    "questions": [{"quantity": "slope"}, {"quantity": "intercept"}],
    "decimals": 2,
    "scenario": {
        "x": {"name": "Hours", "min": 1, "max": 10},
        "y": {"name": "Score", "min": 40, "max": 100},
        "n": 6,
        "r": 0.8,
    },
}


def invoke_cli(environment, *arguments):
    return CliRunner().invoke(main, arguments, env=environment, catch_exceptions=False)


def add_lms(environment, lms, *options, workspace="tests"):
    registration = ["--auth-url", f"{lms.url}/auth?school=1", "--token-url", f"{lms.url}/token"]
    registration += ["--keys-url", f"{lms.url}/keys", "--issuer", lms.url, "--client-id", lms.client_id]
    options = options or ["--deployment", "deployment-1"]
    return invoke_cli(environment, "lti", "add", workspace, *registration, *options)


def create_exercise(client, **overrides):
    return assert_success(client.post("/exercises", json=EXERCISE | overrides))["id"]


def dump_database(database):
    with database.begin_read() as connection:
        return repr([connection.execute(select(table)).all() for table in metadata.tables.values()])


def parse_query(url):
    return dict(parse_qsl(urlsplit(url).query))


def compute_correct_answers(x, y):
    line = statistics.linear_regression(x, y)
    return [f"{line.slope:.4f}", f"{line.intercept:.4f}"]


class Page:
    def __init__(self, response, client):
        self.response, self.status, self.html = response, response.status_code, response.text
        self.text = " ".join(html.unescape(re.sub(r"<[^>]*>", " ", self.html)).split())
        self._client = client

    def get_field(self, name):
        return html.unescape(re.search(rf'name="{name}" value="([^"]*)"', self.html)[1])

    def post(self, endpoint, **fields):
        data = {"token": self.get_field("token"), **fields}
        return Page(self._client.post(f"/lti/{endpoint}", data=data), self._client)

    @property
    def points(self):
        """The x and y columns of the data table."""
        table = self.html.partition('id="data"')[2].partition("</table>")[0]
        cells = [float(cell) for cell in re.findall(r"<td>([^<]*)</td>", table)]
        return cells[::2], cells[1::2]

    def submit_answers(self, *answers):
        return self.post(
            "answer",
            learner=self.get_field("learner"),
            attempt=self.get_field("attempt"),
            answer=list(answers),
        )

    def submit_form(self, endpoint, action, file=None, **overrides):
        """Submit the page's controls as a browser would, with `overrides`."""
        fields = {"action": action}
        for element in lxml.html.fromstring(self.html).forms[0].inputs:
            if element.value is not None and getattr(element, "type", None) != "file":
                fields[element.name] = element.value
        files = {"file": ("data.csv", file)} if file else None
        response = self._client.post(f"/lti/{endpoint}", data=fields | overrides, files=files)
        return Page(response, self._client)

    def open_learner(self, name):
        """From the results page, open the page of the first learner who is listed as `name`."""
        return self.post("learner", learner=re.search(rf'value="([^"]*)">{re.escape(name)}<', self.html)[1])

    def post_action(self, endpoint, action):
        """Submit `action` with the page's hidden fields."""
        fields = re.findall(r'type="hidden" name="([^"]*)" value="([^"]*)"', self.html)
        return self.post(endpoint, action=action, **dict(fields))

    def submit_for_score(self, score):
        """Submit an attempt that earns `score`: 0, 0.5 or 1."""
        answers = compute_correct_answers(*self.points)
        return self.submit_answers(
            *[answer if index < 2 * score else "12345" for index, answer in enumerate(answers)]
        )


class Course:
    """A course of `lms`, whose resource links open `exercise_id`."""

    def __init__(self, lms, client, exercise_id):
        self.lms, self.client, self.exercise_id = lms, client, exercise_id

    def build_request(self, user="learner-1", roles=(LEARNER,), **fields):
        return LaunchRequest(user, list(roles), **{"custom": {"exercise": self.exercise_id}, **fields})

    def log_in(self, launch_request):
        """Run the OpenID Connect login. Return the launch form and the Cookie header."""
        login = self.client.get("/lti/login", params=parse_query(self.lms.build_login_url(launch_request)))
        assert login.status_code == 303, login.text
        self.client.cookies.clear()
        (morsel,) = SimpleCookie(login.headers["Set-Cookie"].partition(";")[0]).values()
        cookie = {"Cookie": f"{morsel.key}={morsel.value}"}
        redirect = self.client.get(
            "/lti/proceed", params=parse_query(login.headers["Location"]), headers=cookie
        )
        assert redirect.headers["Location"].startswith(f"{self.lms.url}/auth?school=1&")
        return self.lms.authenticate(parse_query(redirect.headers["Location"])), cookie

    def post_launch(self, form, cookie):
        return Page(self.client.post("/lti/launch", data=form, headers=cookie), self.client)

    def launch(self, *arguments, **fields):
        return self.post_launch(*self.log_in(self.build_request(*arguments, **fields)))

    def launch_as_instructor(self, user="instructor-1", **fields):
        return self.launch(user, [INSTRUCTOR], **fields)
