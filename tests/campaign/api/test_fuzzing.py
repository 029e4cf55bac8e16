"""Schemathesis, in process. FUZZ_EXAMPLES=100 makes a long run of it."""

import os

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.campaign.api.test_access import OPERATIONS
from tests.support.api import operations, token_of

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "3"))
CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]
UNGUESSABLE = {"utterance_id", "version_id", "revision", "initial", "edits", "seal", "digest", "other", "format"}


@pytest.fixture
def schema(db):
    for signal in (request_started, request_finished):  # as Django's own test client does, to keep the transaction
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/openapi.json", get_wsgi_application())
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def grounded(made_up, real):
    """With real values for those that no generator would find."""
    if isinstance(made_up, list) and isinstance(real, list) and real:
        return [grounded(each, real[0]) for each in made_up]
    if isinstance(made_up, dict) and isinstance(real, dict):
        return {
            key: real[key] if key in UNGUESSABLE and key in real else grounded(value, real.get(key))
            for key, value in made_up.items()
        }
    return made_up


def statuses_of(operation, real, token):
    statuses = set()
    in_address = {each.name: real[each.name] for each in operation.path_parameters}
    takes_input = operation.query or operation.body
    modes = list(GenerationMode) if takes_input else [GenerationMode.POSITIVE]
    cases = st.one_of([operation.as_strategy(mode, path_parameters=in_address) for mode in modes])

    @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
    @given(cases, st.integers(0, 4))
    def send(case, dice):
        if dice < 4:
            case.body, case.query = grounded(case.body, real), grounded(case.query, real)
        with transaction.atomic():
            response = case.call(headers={"Authorization": f"Bearer {token}"})
            transaction.set_rollback(True)
        statuses.add(response.status_code)
        case.validate_response(response, checks=CHECKS)

    send()
    return statuses


def test_schemathesis_finds_no_server_error(world, schema):
    tokens, statuses = {name: token_of(user) for name, user in world.people.items() if user}, {}
    for name, (method, path, _) in operations().items():
        person = next(each for each in ("stranger", "teammate", *tokens) if each in OPERATIONS[name])
        statuses[name] = statuses_of(schema[path][method], world.arguments(name), tokens[person])
    assert [name for name, own in statuses.items() if own <= {401, 404}] == []
