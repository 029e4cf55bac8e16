from datetime import date

import pytest

from campaign.models import Basis, DerivedUtterance, Entry, Result, Team, TestSet, User
from campaign.services.campaigns import lifecycle
from scoring.challenge.contents import Expected
from scoring.challenge.uploads import read_upload
from scoring.sources import Source
from tests.support.challenges import apply, outcomes, preview
from tests.support.item_files import RULE, examples_of_the_method, item_file
from tests.support.needs import SHARED, needs_shared


@pytest.fixture
def downloaded(past, client_of):
    def download(route, *arguments):
        response = client_of(past.organiser).get(Entry.objects.get().url(route, *arguments))
        return read_upload([Source("downloaded", response.content)], Expected()).files[0]

    return download


FILES = [
    item_file("RESULT", "<1.1> a [X] <RES=1></1.1>", "<1.2> b  2 <RES=0 ERR=e></1.2>", version=3, name="r"),
    item_file("DERIVE", "<1.1> a [X] </1.1>", "<1.2> b 2 </1.2>", "<2.1> c </2.1>", version=3, name="d3"),
    item_file("DERIVE", "<1.1> a [X] </1.1>", "<1.2> b </1.2>", name="d1"),
    item_file("INIT", "<1> un </1>", "<2> deux </2>", more=["ENCODAGE : Latin-1"]),
]


def test_campaign_is_loaded_from_its_files_alone(past, downloaded):
    upload = preview(past, "past", *FILES)
    assert not Team.objects.exists()
    apply(upload)
    entry, test_set = Entry.objects.get(), TestSet.objects.get()
    assert (entry.code, entry.encoding, entry.team.name, test_set.team.code) == (
        "RAIL",
        "iso-8859-1",
        "Makers of RAIL",
        "RIV",
    )
    assert list(test_set.versions.values_list("number", "dated")) == [(1, date(2001, 4, 1)), (3, date(2001, 4, 3))]
    assert [(each.tag, each.state) for each in entry.utterances.order_by("pk")] == [
        ("1.1", "approved"),
        ("1.2", "approved"),
        ("2.1", "pending"),
    ]
    assert (entry.utterances.first().review.basis, Result.objects.count(), User.objects.count()) == (Basis.IMPORT, 2, 1)
    for number, source in ((1, FILES[2]), (3, FILES[1])):
        assert downloaded("version_file", test_set.team_id, number) == read_upload([source], Expected()).files[0]
    assert set(outcomes(preview(past, "past", *FILES)).values()) == {"unchanged"}
    lifecycle.open_campaign(past.campaign)


def test_files_can_come_in_several_uploads(past):
    for file in (FILES[0], FILES[3], FILES[1]):
        apply(preview(past, "past", file))
    assert [each.initial.text for each in DerivedUtterance.objects.order_by("pk")] == ["un", "un", "deux"]
    assert [note.code for note in preview(past, "past", FILES[2]).job.failure] == ["earlier-version"]
    other = item_file("DERIVE", "<1.1> a [X] </1.1>", "<2.1> rewritten </2.1>", version=3)
    assert outcomes(preview(past, "past", other)) == {"RIV/1.1": "unchanged", "RIV/2.1": "refused"}


def test_campaign_loaded_from_the_wrong_files_can_be_deleted(past, django_capture_on_commit_callbacks):
    stored = apply(preview(past, "past", *FILES)).files.first().file
    with django_capture_on_commit_callbacks(execute=True):
        lifecycle.delete_campaign(past.campaign)
    assert (Team.objects.exists(), stored.storage.exists(stored.name)) == (False, False)


def test_two_systems_of_one_laboratory_get_a_team_each(past):
    def file(system, designer, challenger):
        lines = [f"FICHIER TEST : DERIVE_{system}_LAB.TXT", f"CONCEPTEUR TEST : {challenger} (LAB)"]
        return Source(
            system, "\n".join([RULE, *lines, f"CONCEPTEUR SYSTEME : {designer} (LAB)", RULE, "<1.1> a </1.1>"]).encode()
        )

    apply(preview(past, "past", file("ONE", "First", "Second")))
    test_set = TestSet.objects.get()
    assert [(team.name, team.laboratory) for team in (test_set.entry.team, test_set.team)] == [
        ("First", "LAB"),
        ("Second", "LAB"),
    ]


def test_designers_of_one_laboratory_are_not_merged(past):
    files = [
        f"{RULE}\nFICHIER INITIAL : INIT_{name}\nCONCEPTEUR SYSTEME : {name} (LAB)\n{RULE}\n<1> a </1>" for name in "AB"
    ]
    apply(preview(past, "past", *files))
    assert [(entry.team.code, entry.team.name) for entry in Entry.objects.all()] == [("LAB", "A"), ("LAB-2", "B")]


def test_files_are_taken_in_the_order_of_events(past):
    later = item_file("DERIVE", "<1.1> reworded </1.1>", version=2)
    upload = apply(preview(past, "past", later, item_file("RESULT", "<1.1> a [X] <RES=1></1.1>")))
    assert (Result.objects.get().revision.text, outcomes(upload, "derived")) == ("a", {"RIV/1.1": "refused"})


def test_organiser_cannot_speak_for_a_team_that_has_members(challenge):
    assert [note.code for note in preview(challenge, "past", FILES[0]).job.failure] == ["live-team"]


def test_file_with_no_header_is_refused(past):
    failure = preview(past, "past", Source("items.txt", b"<1.1> a </1.1>")).job.failure
    assert ["names no system" in note.message() for note in failure] == [True, False]


@needs_shared
def test_the_methods_own_examples_load(past, downloaded):
    apply(preview(past, "past", *examples_of_the_method()))
    derived, results = read_upload(examples_of_the_method(), Expected()).files
    assert downloaded("version_file", TestSet.objects.get().team_id, 2) == derived
    assert downloaded("results_file", Result.objects.first().version_id, "zip").items == results.items


@needs_shared
def test_real_files_come_out_with_the_same_items(past, downloaded):
    sources = [
        Source.from_path(SHARED / "data/challenge" / name)
        for name in ("INIT_ASSISTANT.TXT", "DERIVE_ASSISTANT_DISCO.TXT")
    ]
    apply(preview(past, "past", *(Source("file", source.data) for source in sources)))
    initials, derived = read_upload(sources, Expected()).files
    assert (len(initials.items), len(derived.items)) == (856, 900)
    assert (downloaded("initials_file", "txt"), downloaded("version_file", TestSet.objects.get().team_id, 1)) == (
        initials,
        derived,
    )
