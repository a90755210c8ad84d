import pytest
import yaml
from jsonschema import Draft202012Validator

from fitline.api.openapi import render_spec
from fitline.api.schemas.data import ReaderSchema
from tests.support.examples import RELEASED_SPECS
from tests.support.spec import get_spec

KEYLESS_JSON_BODIES = {
    path: operations["post"]["requestBody"]["content"]["application/json"]
    for path, operations in get_spec()["paths"].items()
    if {} in operations.get("post", {}).get("security", ())
}
OPERATIONS_WITH_KEY = [
    operation for path in get_spec()["paths"].values() for operation in path.values() if operation["security"]
]


def list_generated_names(spec):
    """The names from which a generator derives a client's modules, functions and classes."""
    operations = {
        (method, path, operation["operationId"], *operation["tags"])
        for path, methods in spec["paths"].items()
        for method, operation in methods.items()
    }
    return operations | spec["components"]["schemas"].keys()


def test_served_spec_equals_generated_spec(client):
    assert client.get("/openapi.yaml").text == render_spec(), "run `make spec`"


@pytest.mark.parametrize("version", RELEASED_SPECS)
def test_spec_keeps_released_operation_ids_tags_and_schema_names(version):
    released_spec = yaml.load(RELEASED_SPECS[version], yaml.CSafeLoader)
    assert list_generated_names(released_spec) - list_generated_names(get_spec()) == set()


def list_query_names(operation):
    components = get_spec()["components"]["parameters"]
    parameters = [components[reference["$ref"].rpartition("/")[2]] for reference in operation["parameters"]]
    return [parameter["name"] for parameter in parameters if parameter["in"] == "query"]


def test_spec_lists_main_options_first_and_file_options_last():
    paths = get_spec()["paths"]
    assert list_query_names(paths["/predictions"]["post"])[:4] == ["at", "x", "y", "formula"]
    assert list_query_names(paths["/datasets/{id}/groups"]["get"])[:4] == ["group_by", "x", "y", "alpha"]
    for operation in OPERATIONS_WITH_KEY:
        is_file_option = [name in ReaderSchema().fields for name in list_query_names(operation)]
        assert is_file_option == sorted(is_file_option), operation["operationId"]


def test_spec_documents_401_and_422_of_every_operation_that_takes_a_key():
    for operation in OPERATIONS_WITH_KEY:
        assert {"401", "422"} <= operation["responses"].keys(), operation["operationId"]


@pytest.mark.parametrize("path", KEYLESS_JSON_BODIES)
def test_example_matches_its_schema_and_succeeds(client, path):
    body = KEYLESS_JSON_BODIES[path]
    Draft202012Validator(body["schema"] | {"components": get_spec()["components"]}).validate(body["example"])
    assert client.post(path, json=body["example"]).status_code == 200
