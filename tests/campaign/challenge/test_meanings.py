import io
import json

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from campaign.challenge.queries.cases import AnalysisScope
from campaign.challenge.queries.results import Checks, checks_of, sample_to_check
from campaign.challenge.services import judging, meanings, suggesting
from campaign.challenge.services.guards import Actor
from campaign.models import Challenge, State
from campaign.services.accounts import tokens
from campaign.services.errors import RefusedError
from scoring.challenge.records import Judgement
from tests.support.archives import export, load
from tests.support.challenges import apply, approved, decide, get, judge, preview, send
from tests.support.forms import soup

TOURS, BLOIS, NOWHERE = ({"intent": "book", "to": town} for town in ("Tours", "Blois", None))


@pytest.fixture
def rail(challenge):
    approved(challenge, {"1.1": "un billet euh pour Tours", "1.2": "pour Blois non Tours", "2.1": "le train euh"})
    expect(challenge, TOURS)
    return challenge


def expect(challenge, *acceptable):
    meanings.set_for_initials(challenge.entry, {1: list(acceptable)}, Actor(challenge.owner))


def output(challenge, tag, meaning, version=None):
    judge(challenge, tag, version=version, output=json.dumps(meaning))
    return standing(challenge, tag, version)


def standing(challenge, tag, version=None):
    result = get(challenge, tag).results.standing().get(version=version or challenge.version)
    return result.verdict, result.note, result.is_automatic


def by_hand(challenge, tag, verdict, **options):
    utterance = get(challenge, tag)
    seen = utterance.results.standing().get(version=challenge.version).pk
    judging.judge(challenge.version, Judgement(utterance.full_id, verdict), seen, Actor(challenge.owner), **options)


def results_sheet(challenge, client_of):
    return client_of(challenge.owner).get(challenge.entry.url("results_file", challenge.version.pk, "csv")).text


def second_version(challenge):
    return challenge.entry.system.versions.create(label="2")


def test_output_is_judged_at_once_where_a_meaning_is_known(rail):
    assert output(rail, "1.1", TOURS | {"confidence": 0.3}) == ("correct", "", True)
    assert output(rail, "1.1", NOWHERE) == ("incomplete", "omission to", True)
    assert output(rail, "1.2", BLOIS) == ("wrong", "substitution to", True)
    assert output(rail, "2.1", TOURS) == ("", "", False)


def test_automatic_verdicts_follow_the_meanings_and_the_ignored_keys_but_a_persons_stay(rail):
    output(rail, "1.1", BLOIS)
    output(rail, "1.2", BLOIS)
    by_hand(rail, "1.2", "incomplete")
    expect(rail, TOURS, BLOIS)
    assert [standing(rail, "1.1"), standing(rail, "1.2")] == [("correct", "", True), ("incomplete", "", False)]
    expect(rail)
    assert standing(rail, "1.1") == ("", "", False)
    expect(rail, TOURS)
    assert standing(rail, "1.1")[0] == "wrong"
    meanings.ignore_keys(rail.entry, ["to"], Actor(rail.owner))
    assert standing(rail, "1.1")[0] == "correct"


def test_ignored_key_may_be_a_path_as_the_pages_show_it(rail):
    expect(rail, {"from": {"day": 1}, "to": {"day": 2}})
    meanings.ignore_keys(rail.entry, ["from.day"], Actor(rail.owner))
    assert output(rail, "1.1", {"from": {"day": 3}, "to": {"day": 2}})[0] == "correct"
    assert output(rail, "1.2", {"from": {"day": 1}, "to": {"day": 3}})[0] == "wrong"


def test_verdict_belongs_to_its_output(rail):
    output(rail, "2.1", TOURS)
    by_hand(rail, "2.1", "wrong")
    assert output(rail, "2.1", TOURS | {"confidence": 0.9}) == ("wrong", "", False)
    assert output(rail, "2.1", BLOIS) == ("", "", False)
    assert get(rail, "2.1").results.filter(verdict="wrong").exists()


def test_persons_verdict_is_carried_over_to_the_same_facts(rail):
    output(rail, "1.2", BLOIS | {"confidence": 0.1})
    by_hand(rail, "1.2", "incomplete")
    assert output(rail, "1.2", {"to": "BLOIS", "intent": "book"}, second_version(rail)) == ("incomplete", "", False)


@pytest.mark.parametrize(("claimed", "settled"), [(True, None), (False, True)])
def test_changed_meaning_is_judged_by_a_person_once(rail, claimed, settled):
    send(rail, {"1.3": "un billet pour Blois"}, meaning_changes=claimed)
    decide(rail, "1.3", meaning_changes=settled)
    assert output(rail, "1.3", BLOIS) == ("", "", False)
    by_hand(rail, "1.3", "correct")
    assert output(rail, "1.3", TOURS, second_version(rail)) == ("wrong", "substitution to", True)


def test_review_shows_that_the_designer_found_the_meaning_changed(rail, client_of):
    send(rail, {"1.3": "un billet pour Blois"})
    decide(rail, "1.3", meaning_changes=True)
    client = client_of(rail.owner)
    assert "The meaning changes" in soup(client.get(rail.entry.url("review"))).select_one(".last-act").text
    history = soup(client.get(rail.entry.url("utterance", get(rail, "1.3").pk)))
    assert "The meaning changes" in history.select_one(".history .review").text


def test_accepted_output_is_a_meaning_until_that_is_undone(rail):
    output(rail, "1.2", NOWHERE)
    by_hand(rail, "1.2", "correct", as_meaning=True)
    assert get(rail, "1.2").acceptable_meanings == [TOURS, NOWHERE]
    assert get(rail, "1.1").acceptable_meanings == [TOURS]
    judging.undo(rail.version, get(rail, "1.2").results.standing().get().pk, Actor(rail.owner))
    assert (get(rail, "1.2").acceptable_meanings, standing(rail, "1.2")) == (
        [TOURS],
        ("incomplete", "omission to", True),
    )


def test_accepted_output_is_no_meaning_of_the_initial_utterance(rail, client_of):
    expect(rail)
    output(rail, "1.1", BLOIS)
    output(rail, "1.2", TOURS)
    by_hand(rail, "1.2", "correct", as_meaning=True)
    apply(preview(rail, "results", results_sheet(rail, client_of) + "RIV/2.1,,,,,x\n", version=rail.version))
    assert (get(rail, "1.2").acceptable_meanings, get(rail, "1.1").acceptable_meanings) == ([TOURS], [])


def test_changed_meaning_keeps_a_key_that_the_initial_one_lacks(rail):
    send(rail, {"1.3": "un billet pour Tours lundi"}, meaning_changes=True)
    decide(rail, "1.3")
    output(rail, "1.3", TOURS | {"day": "lundi"})
    by_hand(rail, "1.3", "correct")
    assert output(rail, "1.3", TOURS, second_version(rail)) == ("incomplete", "omission day", True)


@pytest.mark.parametrize("meaning", [{}, {"confidence": 1}, "", {"a": float("nan")}, "x" * 20_001], ids=range(5))
def test_unusable_meaning_is_refused(rail, meaning):
    with pytest.raises(RefusedError):
        expect(rail, meaning)


def test_sample_shrinks_as_it_is_checked(rail):
    output(rail, "1.1", TOURS)
    output(rail, "1.2", BLOIS)
    [drawn] = sample_to_check(rail.entry.utterances.all(), rail.version, 1)
    by_hand(rail, drawn.tag, "incomplete")
    assert not sample_to_check(rail.entry.utterances.all(), rail.version, 1)
    assert checks_of(rail.version) == Checks(automatic=1, checked=1, overturned=1)


def test_sheets_carry_meanings_and_outputs_and_read_back_unchanged(rail, client_of):
    apply(preview(rail, "initials", "id,text,expected\n2,le train de midi,{'intent': 'time'}"))
    meanings.ignore_keys(rail.entry, ["start"], Actor(rail.owner))
    lines = [{"id": "RIV/1.1", "output": TOURS}, {"id": "RIV/2.1", "output": {"intent": "book"}}]
    apply(preview(rail, "results", "\n".join(map(json.dumps, lines)), version=rail.version))
    assert [standing(rail, "1.1"), standing(rail, "2.1")] == [
        ("correct", "", True),
        ("wrong", "substitution intent", True),
    ]
    sheet = results_sheet(rail, client_of)
    assert '[""start""]' in sheet
    again = preview(rail, "results", sheet, version=rail.version)
    assert {each["outcome"] for each in again.stored_changes} == {"unchanged", "absent"}


def test_old_sheet_undoes_no_correction_of_a_meaning(rail, client_of):
    actor = Actor(rail.owner)
    meanings.set_for_utterance(get(rail, "1.1"), [NOWHERE], True, actor)
    sheet = results_sheet(rail, client_of)
    for tag in ("1.1", "1.2"):
        meanings.set_for_utterance(get(rail, tag), [BLOIS], True, actor)
    apply(preview(rail, "results", sheet + "RIV/2.1,,,,,x\n", version=rail.version))
    assert [get(rail, tag).acceptable_meanings for tag in ("1.1", "1.2")] == [[BLOIS], [BLOIS]]


def test_sheet_of_another_version_gives_outputs_but_no_automatic_verdict(rail, client_of):
    output(rail, "1.1", {"intent": "book", "to": "Nice"})
    second, sheet = second_version(rail), results_sheet(rail, client_of).replace("Nice", "Tours")
    apply(preview(rail, "results", sheet, version=second))
    assert standing(rail, "1.1", second) == ("correct", "", True)


def test_sheet_takes_facts_as_the_page_does_and_keeps_a_text_like_them(rail, client_of):
    apply(preview(rail, "initials", 'id,text,expected\n2,le train de midi,"intent = time\nslots.hour = 12"'))
    expect(rail, "x = 3")
    sheet = client_of(rail.owner).get(rail.entry.url("initials_file", "csv")).text
    assert {each["outcome"] for each in preview(rail, "initials", sheet).stored_changes} == {"unchanged"}
    assert get(rail, "2.1").acceptable_meanings == [{"intent": "time", "slots": {"hour": 12}}]


def test_archive_keeps_meanings_and_verdicts_stay_automatic(rail):
    meanings.ignore_keys(rail.entry, ["start"], Actor(rail.owner))
    meanings.set_for_utterance(get(rail, "1.2"), [BLOIS], True, Actor(rail.owner))
    output(rail, "1.1", BLOIS)
    entry = load(export(rail.campaign), rail.organiser, "again").challenge.entries.get()
    first, second = entry.utterances.filter(initial_number=1).order_by("number")
    assert (entry.ignored_keys, first.acceptable_meanings, second.acceptable_meanings) == (["start"], [TOURS], [BLOIS])
    assert first.results.automatic().get().note == "substitution to"
    meanings.set_for_initials(entry, {1: [BLOIS]}, Actor(rail.organiser))
    assert first.results.automatic().get().verdict == "correct"


def test_analysis_of_meanings_is_not_shared_with_the_results(rail, client_of):
    output(rail, "1.1", TOURS)
    output(rail, "1.2", BLOIS)
    Challenge.objects.update(teams_see_results_at=timezone.now())
    parts, failures = rail.entry.url("analysis_file", "meaning-parts", "csv"), rail.entry.url("behind") + "?part=to"
    designer, rival = client_of(rail.owner), client_of(rail.rival)
    assert designer.get(parts).content.decode().splitlines()[1] == "All,to,2,0,0,1"
    assert '<ins dir="auto">Blois</ins>' in designer.get(failures).content.decode()
    assert "Automatic verdicts: 2 of 2." in rival.get(rail.entry.url("analysis")).content.decode()
    assert rival.get(parts).status_code == 404
    assert "Blois" not in rival.get(failures).content.decode()


def test_suggestions_fill_the_holes_once_and_count_apart(challenge):
    actor = Actor(challenge.rival)
    count = suggesting.fill_holes(challenge.entry, challenge.rivals, [1], "fr", actor, is_widened=True)
    drafts = list(challenge.entry.utterances.filter(state=State.DRAFT))
    assert count == len(drafts) > 5
    assert all(each.is_suggested and "tours" in each.draft_text.lower() for each in drafts)
    assert suggesting.fill_holes(challenge.entry, challenge.rivals, [1], "fr", actor, is_widened=False) == 0
    kept, edited = drafts[:2]
    send(challenge, {kept.tag: kept.draft_text, edited.tag: f"{edited.draft_text} hein"})
    assert suggesting.discard_suggestions(challenge.entry, challenge.rivals, actor) == count - 2
    cases = AnalysisScope(challenge.entry, challenge.version).analysis.cases
    assert [each.number for each in cases if each.is_suggested] == [kept.number]


def test_command_makes_a_token(challenge):
    call_command("create_token", " Owner@Example.org", stdout=(printed := io.StringIO()))
    assert tokens.use(printed.getvalue().strip(), timezone.now()).user == challenge.owner
    with pytest.raises(CommandError, match="No active account"):
        call_command("create_token", "nobody@example.org")
