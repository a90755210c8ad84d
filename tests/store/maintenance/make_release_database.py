"""Writes releases/VERSION: a database with every kind of record, its responses and the spec.

Run `python -m tests.store.maintenance.make_release_database` once per release. Never change its output,
because every later release is tested against it. Its API keys are valid in no other database.
"""

import gzip
import json
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from fitline.api.openapi import render_spec
from fitline.app import create_app
from fitline.services.api_keys import create_key, revoke_key
from fitline.settings import load_settings
from tests.lti.drivers import EXERCISE, LTI_SECRET, Course, add_lms, invoke_cli
from tests.lti.fake_platform import run_fake_platform
from tests.support.clients import assert_success, create_app_client
from tests.support.databases import migrate_environment
from tests.support.examples import create_example_resources

RELEASES = Path(__file__).with_name("releases")
LTI = {"FITLINE_PUBLIC_URL": "https://fitline.test", "FITLINE_LTI_ALLOW_LOOPBACK_HTTP": "true"}

DIARY_CSV = """day,weight,remark,price
2026-03-01,70.5,"naïve, “quoted”",1.5
2026-03-02,,=1+1,n/a
2026-03-04T12:30:00,70.1,,twelve
2026-03-09,69.25,体重,0.30000000000000004
2026-03-11,69.3,last,1e300
"""


def store_datasets(client):
    def create_dataset(**request):
        return "/datasets/" + assert_success(client.post("/datasets", **request))["id"]

    diary = create_dataset(content=DIARY_CSV, params={"name": "diary", "x": "day", "y": "weight"})
    assert_success(client.patch(diary, json={"units": {"weight": "kg"}}))
    assert_success(
        client.post(f"{diary}/rows", json={"x": ["2026-03-20"], "y": [68]}, headers={"Idempotency-Key": "1"})
    )
    weighted = create_dataset(
        json={"x": [k / 7 for k in range(40)], "y": [k * k % 13 for k in range(40)], "weights": 20 * [1, 2.5]}
    )
    assert_success(client.patch(f"{weighted}/rows/9", json={"y": -4}))
    assert_success(client.delete(f"{weighted}/rows/20"))
    assert_success(client.delete(f"{weighted}/rows?before=4"))
    empty = create_dataset(json={"columns": {"hours": [], "score": []}})
    paths = [
        f"{dataset}{name}" for dataset in (diary, weighted) for name in ("", "/rows", "/fit", "/residuals")
    ]
    return [*paths, empty, f"{diary}/predictions?at=2026-04-01"]


def store_models(client):
    content = "mass;dose;site;yield\n" + "".join(
        f"{k},5;{k * k % 7};{'ABC'[k % 3]};{k * 5 % 11 + k}\n" for k in range(1, 16)
    )
    params = {"formula": "yield ~ log(mass) + dose * site"}
    dataset_id = assert_success(client.post("/datasets", content=content, params=params))["id"]
    dataset = f"/datasets/{dataset_id}"
    assert_success(client.get(f"{dataset}/fit"))  # caches the formula's cross-products
    assert_success(client.post(f"{dataset}/rows", content="mass;dose;site;yield\n4,25;3;B;12\n"))
    model = (
        "/models/"
        + assert_success(client.post("/models", json={"name": "trial", "dataset": dataset_id}))["id"]
    )
    prediction = 'predictions?at={"mass":3,"dose":2,"site":"C"}'
    names = ("", "/fit", "/significance", f"/{prediction}")
    return [f"{resource}{name}" for resource in (dataset, model) for name in names]


def store_templates(client):
    paths = []
    for template in assert_success(client.get("/exercise-templates"))["templates"]:
        exercise = "/exercises/" + assert_success(client.post("/exercises", json=template["body"]))["id"]
        assert_success(client.put(f"{exercise}/variants/learner-1/extra-attempts", json={"count": 1}))
        paths += [exercise, f"{exercise}/variants/learner-1", f"{exercise}/variants/learner-1/attempts"]
    return paths


def store_exercises(client):
    ids = create_example_resources(client)
    shared = {"name": "From data", "dataset": ids["datasets"], "share_rows": True, "n": 5}
    second = assert_success(client.post("/exercises", json=shared | {"questions": [{"quantity": "r"}]}))["id"]
    assert_success(
        client.post(f"/exercises/{second}/variants/learner-1/attempts", json={"answers": ["0,98"]})
    )
    names = ("", "/results", "/variants/learner-1", "/variants/learner-1/attempts", "/variants/learner-2")
    return [f"/exercises/{exercise}{name}" for exercise in (ids["exercises"], second) for name in names]


def store_course(environment, app, client):
    exercise = assert_success(client.post("/exercises", json=EXERCISE))["id"]
    with run_fake_platform(LTI["FITLINE_PUBLIC_URL"], create_app_client(app)) as lms:
        add_lms(environment, lms)
        Course(lms, create_app_client(app), exercise).launch().submit_for_score(0.5)
        app.extensions["lti"].outbox.drain()
    invoke_cli(environment, "lti", "invite", "tests")
    return [f"/exercises/{exercise}/results", "/lti/jwks"]


def main():
    directory = RELEASES / version("fitline")
    directory.mkdir()
    environment = migrate_environment({"FITLINE_DATA_DIR": str(directory)} | LTI | LTI_SECRET)
    app = create_app(load_settings(environment))
    with closing(app.extensions["fitline"].database) as database:
        keys = {
            name: create_key(database, "tests", name == "read_only")
            for name in ("owner", "read_only", "revoked")
        }
        revoke_key(database, keys["revoked"])
        client = create_app_client(app, keys["owner"])
        paths = store_datasets(client) + store_exercises(client) + store_course(environment, app, client)
        paths += [*store_models(client), *store_templates(client), "/datasets", "/models", "/exercises"]
        responses = {path: assert_success(client.get(path)) for path in paths}
        record = {
            "keys": keys,
            "lms": invoke_cli(environment, "lti", "list").output.split()[0],
            "answers": responses,
        }
    (directory / "record.json").write_text(json.dumps(record, ensure_ascii=False) + "\n", "utf-8")
    (directory / "openapi.yaml.gz").write_bytes(gzip.compress(render_spec().encode(), mtime=0))


if __name__ == "__main__":
    main()
