"""What holds for every operation: tokens, limits, pages and the shape of errors."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from itertools import count

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from ninja.throttling import SimpleRateThrottle

from campaign.api.auth import PersonalToken
from campaign.api.errors import ApiError
from campaign.models import Token, User
from tests.support import make
from tests.support.api import Caller, file, operations

NOON = datetime(2030, 1, 1, 12, 0, 45, tzinfo=UTC)


def me(secret):
    return Client().get("/api/v1/me", headers={"authorization": f"Bearer {secret}"})


def test_token_is_shown_once_stored_hashed_and_works_until_revoked(cast, client_of):
    client = client_of(cast.owner)
    [secret] = re.findall(r"joute_[\w-]+", client.post("/accounts/tokens/", {"name": "laptop"}).text)
    assert secret[6:] not in str(list(Token.objects.values()))
    assert "It has not been used." in client.get("/accounts/tokens/").text

    assert me(secret).json()["email"] == "owner@example.org"
    again = client.post("/accounts/tokens/", {"name": "laptop"}).text  # as when the page is reloaded
    assert "Last used on" in again
    assert "joute_" not in again

    client.post(f"/accounts/tokens/{Token.objects.get().pk}/revoke/")
    assert (me(secret).status_code, me(secret)["WWW-Authenticate"]) == (401, "Bearer")


def test_disabled_account_is_refused_even_what_is_public(cast, owner):
    User.objects.update(is_active=False)
    assert owner.refusal("list_campaigns") == (401, "unauthenticated")


def test_session_cookie_opens_nothing_and_a_token_overrides_it(cast, caller_of):
    visitor, rival = caller_of(None), caller_of(cast.rival)
    for each in (visitor, rival):
        each.client.force_login(cast.owner)
    assert visitor.refusal("edit_team", name="Taken") == (401, "unauthenticated")
    assert visitor.refusal("get_team") == rival.refusal("get_team") == (404, "not-found")
    assert rival.ask("get_me").wsgi_request.user == cast.rival


def set_clock(monkeypatch, seconds):
    monkeypatch.setattr(SimpleRateThrottle, "timer", lambda self: seconds)


def test_each_token_and_each_address_has_its_limit(cast, caller_of, settings, monkeypatch):
    settings.TOKEN_RATE, settings.ADDRESS_RATE = 2, 4
    set_clock(monkeypatch, 0)
    eager, other, visitor = caller_of(cast.owner), caller_of(cast.rival), caller_of(None)
    assert [eager.ask("get_me").status_code for _ in range(6)] == [200, 200, 429, 429, 429, 429]
    set_clock(monkeypatch, 45)
    assert eager.ask("get_me")["Retry-After"] == "15"
    assert [other.ask("get_me").status_code, me("wrong").status_code, me("wrong").status_code] == [200, 401, 429]
    assert visitor.refusal("list_campaigns") == (429, "rate-limited")
    assert visitor.ask("list_campaigns", meta={"REMOTE_ADDR": "192.0.2.1"}).status_code == 200

    set_clock(monkeypatch, 60)
    assert eager.ask("get_me").status_code == 200


@pytest.mark.parametrize(("limit", "refused"), [(220, 0), (200, 20)])
def test_simultaneous_requests_at_the_turn_of_a_minute_are_counted_exactly(rf, settings, monkeypatch, limit, refused):
    settings.ADDRESS_RATE, moments = limit, count(59.9, 0.001)
    monkeypatch.setattr(SimpleRateThrottle, "timer", lambda self: next(moments))

    def is_refused(_):
        try:
            PersonalToken()(rf.get("/"))
        except ApiError:
            return True
        return False

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(is_refused, range(220))) == refused


def test_reading_costs_no_write(cast, caller_of):
    caller = caller_of(cast.owner)
    caller.ask("get_me")
    with CaptureQueriesContext(connection) as queries:
        caller.ask("get_me")
    assert [each["sql"] for each in queries if not each["sql"].startswith(("SELECT", 'UPDATE "campaign_token"'))] == []


def test_lists_come_in_pages(cast):
    for slug in ("ants", "moths"):
        make.draft(cast.owner, slug)
    pages = [Caller(cast.owner).list_campaigns(page=page, page_size=2) for page in (1, 2, 3)]
    assert [(page["count"], page["next_page"], [each["slug"] for each in page["items"]]) for page in pages] == [
        (3, 2, ["moths", "ants"]),
        (3, None, ["bees"]),
        (3, None, []),
    ]


def test_the_frameworks_own_refusals_have_the_same_shape(cast, owner, monkeypatch):
    monkeypatch.setattr("campaign.api.campaigns.public_campaigns", lambda: 1 / 0)
    client = owner.client
    client.raise_request_exception = False
    responses = [
        client.get("/api/v1/nowhere"),
        client.delete("/api/v1/me"),
        client.post("/api/v1/campaigns/bees/teams", "{", "application/json"),
        client.post("/api/v1/campaigns/bees/tracks/french/check", "x", "multipart/form-data"),
        client.get("/api/v1/campaigns"),
    ]
    assert [(each.status_code, each.json()["code"], each.json()["problems"]) for each in responses] == [
        (404, "not-found", []),
        (405, "wrong-method", []),
        (400, "unreadable", []),
        (400, "unreadable", []),
        (500, "server-error", []),
    ]
    assert responses[1]["Allow"] == "GET"


def test_invalid_fields_are_named(owner):
    def problems(operation, **given):
        return [(each["field"], each["code"]) for each in owner.ask(operation, **given).json()["problems"]]

    assert problems("edit_team", code="é", name="") == [("name", "required"), ("code", "invalid")]
    assert problems("edit_team", nmae="Ours") == [("nmae", "invalid")]
    assert problems("list_teams", page=0) == [("page", "invalid")]
    assert problems("upload_run", file=file("ruche")) == [("version_id", "required")]


def spoiled(value, kind, bad):
    """Every copy of the value in which one part of that kind is replaced."""
    if isinstance(value, dict):
        yield from ({**value, key: each} for key, part in value.items() for each in spoiled(part, kind, bad))
    elif isinstance(value, list):
        yield from ([each] for part in value for each in spoiled(part, kind, bad))
    elif isinstance(value, kind):
        yield bad


def test_what_no_database_can_hold_is_refused_in_any_parameter(world):
    extra = {
        "list_utterances": {"search": "a", "team_id": 1},
        "list_runs": {"track": "a"},
        "check_run": {"options": "{}"},
    }
    tried = 0
    for name, operation in operations().items():
        given = world.arguments(name) | extra.get(name, {})
        in_address = {key: given.pop(key) for key in operation.arguments}
        is_json = operation.method not in ("GET", "DELETE") and not operation.is_multipart
        calls = [*spoiled(given, str, "a\0"), *spoiled(given, int, 2**63)]
        calls += spoiled(given, str, "\ud800") if is_json else []
        calls = [in_address | each for each in calls] + [each | given for each in spoiled(in_address, int, 2**63)]
        for call in calls:
            tried += 1
            assert world.callers["teammate"].ask(name, **call).status_code in (400, 422), (name, call)
    assert tried > 150


@pytest.mark.parametrize("path", ["/api/v1/campaigns/a%00", "/api/v1/invitations/%ED%A0%80"])
def test_an_address_that_is_not_text_is_not_found(db, client, path):
    assert client.get(path).json()["code"] == "not-found"


def test_cause_of_a_bad_parameter_is_in_the_callers_language(client, db):
    reply = client.get("/api/v1/campaigns", {"page": "x", "page_size": 5000}, headers={"accept-language": "fr"}).json()
    assert [each["message"][:22] for each in reply["problems"]] == ["Il faut un nombre enti", "La valeur ne doit pas "]


@pytest.mark.parametrize("name", ["two\nlines", "two\u2028lines", "bell\x07"])
def test_names_are_on_one_line(cast, name):
    owner = Caller(cast.owner, campaign="bees", team_id=cast.team.pk, system_id=cast.team.systems.get().pk)
    assert owner.refusal("edit_team", name=name) == owner.refusal("add_version", label=name) == (422, "invalid")
    assert owner.refusal("declare_system", name="New", first_version=name) == (422, "invalid")


def test_names_differ_by_more_than_the_case_of_accented_letters(cast):
    Caller(cast.owner).edit_team(campaign="bees", team_id=cast.team.pk, name="Équipe")
    refusal = Caller(cast.stranger).ask("register_team", campaign="bees", name="équipe", code="NEW")
    assert "Another team in this campaign has this name" in refusal.json()["message"]


def test_identical_invitations_at_once_make_one(transactional_db, cast):
    def invite(caller):
        with closing(connection):
            return caller.ask("invite_member", campaign="bees", team_id=cast.team.pk, email="a@example.org").status_code

    with ThreadPoolExecutor(5) as pool:
        assert sorted(pool.map(invite, [Caller(cast.owner) for _ in range(5)])) == [200, 200, 200, 200, 201]
