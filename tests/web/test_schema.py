"""Requests generated from the OpenAPI description, sent to this test's own server."""

import re

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from whytopic.web.app import create_app

SCHEMA = schemathesis.openapi.from_dict(create_app().openapi())
OPERATIONS = [result.ok() for result in SCHEMA.get_all_operations()]


@pytest.fixture(scope="module")
def file(client, as_project, news, news_file):
    created = client.post("/api/files?name=news.csv", content=news_file.read_bytes())
    project = as_project(client, created.json()["id"])
    project.run("classify", labels=news.names)
    yield project
    for listed in client.get("/api/files").json():
        client.delete(f"/api/files/{listed['id']}")


@pytest.mark.filterwarnings("ignore::whytopic.errors.WhytopicWarning")
@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation.label)
def test_no_request_causes_a_server_error(operation, client, file):
    cases = operation.as_strategy()
    if operation.body:
        cases |= operation.as_strategy(GenerationMode.NEGATIVE)
    takes_labels = re.search("classify|shares|explain|describe|predict", operation.path)
    count = 2 if operation.path == "/api/files" else 5 if "{file}" in operation.path else 25

    @settings(max_examples=count, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
    @given(cases, st.booleans())
    def check(case, has_real_labels):
        if has_real_labels and isinstance(case.body, dict) and takes_labels:
            case.body["labels"] = ["space", "sport"]  # random ones would stop at the first check
        if "{file}" in operation.path and operation.label != "DELETE /api/files/{file}":
            case.path_parameters["file"] = file.id
        case.call_and_validate(
            base_url=str(client.base_url),
            checks=[not_a_server_error, response_schema_conformance],
            timeout=(None, None),  # a worker's start or a first fit takes as long as it takes
        )
        if case.method == "POST" and "{file}" in operation.path:
            assert "fault in whytopic" not in (file.finished()["error"] or "")

    check()
