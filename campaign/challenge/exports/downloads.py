"""A challenge's downloads. Each can be filled in and uploaded again, so its headings are not translated."""

import io
import json
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from django.http import Http404, HttpResponse

from campaign.challenge.queries.cases import AnalysisScope
from campaign.challenge.queries.desk import Desk
from campaign.challenge.queries.drilldown import Selection, with_utterances
from campaign.challenge.queries.results import results_for
from campaign.challenge.queries.reviews import earlier_rejections
from campaign.challenge.queries.utterances import Utterances, sent_for, test_sets_of
from campaign.challenge.queries.versions import revisions_in
from campaign.exports.downloads import csv_download, generated_download, text_download
from campaign.models import DerivedUtterance, Entry, Result, Review, State, SystemVersion, Team, TestSet, TestSetVersion
from scoring.challenge.item_files import write_item_file
from scoring.challenge.items import FileKind, Header, Item, ItemFile, Person, Verdict
from scoring.challenge.labels import join_labels
from scoring.challenge.meaning_texts import write_expected
from scoring.challenge.meanings import Meaning
from scoring.challenge.records import Reason
from scoring.formats.workbooks import CONTENT_TYPE, as_workbook
from scoring.reports.tables import Cell, Column, Table

_DESCRIPTION = "id, revision, initial text, text, labels"
_MEANING = "expected, expected_any, meaning_changes, suggested, ignored"
_YES_NO = {True: "yes", False: "no"}
_DECISIONS: dict[str, str] = {State.APPROVED: "approve", State.REJECTED: "reject"}
_CHOICES: dict[str, Sequence[str]] = {
    "decision": list(_DECISIONS.values()),
    "reason": list(Reason),
    "verdict": list(Verdict),
    "withdraw": ["yes"],
    "meaning_changes": list(_YES_NO.values()),
}


def initials(entry: Entry, extension: str, *, with_drafts: bool) -> HttpResponse:
    shown = [each for each in entry.initials.exclude(text="") if each.is_published or with_drafts]
    if extension != "txt" and with_drafts:
        rows: list[list[Cell]] = [[each.number, each.text, *_meaning_cells(each.meanings)] for each in shown]
        return _sheet(f"initials-{entry.code}", "id, text, expected, expected_any", rows, extension)
    if extension != "txt":
        return _sheet(f"initials-{entry.code}", "id, text", [[each.number, each.text] for each in shown], extension)
    encoding = "" if entry.encoding == "utf-8" else entry.encoding.upper()
    constraints = "; ".join(dict.fromkeys(filter(None, (encoding, entry.constraints))))
    header = Header(entry.code, designer=_person(entry.team), constraints=constraints)
    return _item_file(ItemFile(FileKind.INITIAL, header, [Item(each.number, None, each.text) for each in shown]))


def test_set_version(version: TestSetVersion) -> HttpResponse:
    items = [
        Item(each.utterance.initial_number, each.utterance.number, each.text, tuple(each.labels))
        for each in revisions_in(version.test_set, version.number)
    ]
    return _item_file(ItemFile(FileKind.DERIVED, _header(version.test_set, version), items))


def writing_sheet(desk: Desk, extension: str) -> HttpResponse:
    """Return a sheet of the team's utterances, with an empty row for each one still needed to reach the target."""
    written: dict[int, list[list[Cell]]] = {number: [] for number in desk.initials}
    for each in desk.live:
        review = each.review if each.state == State.REJECTED else None
        answer = review.details if review else ("", "", "")
        wording = [each.current.number if each.current else None, each.own_text, join_labels(each.own_labels)]
        state = State.DRAFT.value if each.draft_text else each.state
        written[each.initial_number].append(
            [str(each), *wording, state, *answer, each.draft_reply, "", _YES_NO[each.own_meaning_changes]]
        )
    rows: list[list[Cell]] = []
    for number, own in written.items():
        blanks: list[list[Cell]] = [[""] * 11] * (desk.entry.challenge.derived_target - len(own))
        rows += [[number, desk.initials[number].text, *row] for row in own + blanks]
    headings = "initial, initial text, id, revision, text, labels, state, reason, comment, suggestion, reply, withdraw"
    headings += ", meaning_changes"
    return _sheet(f"derived-{desk.entry.code}-{desk.team.code}", headings, rows, extension)


def review_sheet(entry: Entry, utterances: Utterances, extension: str) -> HttpResponse:
    """Return a sheet with the decisions that stand filled in, and beside each reply the rejection that it answers."""
    rejections, rows = earlier_rejections(entry), []
    for each in utterances:
        review = each.review if each.review and each.state in _DECISIONS else Review()
        decision = [_DECISIONS.get(each.state, ""), *review.details]
        answered = " · ".join(filter(None, rejections[each.pk].details)) if each.pk in rejections else ""
        rows.append(
            [
                *_described(each),
                each.sent.reply,
                each.state,
                *decision,
                each.review_id or 0,
                answered,
                _YES_NO[each.meaning_changes],
            ]
        )
    headings = f"{_DESCRIPTION}, reply, state, decision, reason, comment, suggestion, last review, earlier rejection"
    headings += ", meaning_changes"
    return _sheet(f"review-{entry.code}", headings, rows, extension)


def approved_set(entry: Entry, extension: str) -> HttpResponse:
    approved, name = _approved(entry), f"approved-{entry.code}"
    if extension == "zip":
        return _archive(name, [_approved_file(test_set, approved, {}) for test_set in test_sets_of(entry)])
    if extension == "txt":
        return text_download("".join(f"{each}\t{each.sent.text}\n" for each in approved), f"{name}.txt", "text/plain")
    if extension == "jsonl":
        lines = (_as_data(each, entry.ignored_keys) for each in approved)
        text = "".join(f"{json.dumps(line, ensure_ascii=False)}\n" for line in lines)
        return text_download(text, f"{name}.jsonl", "application/jsonl")
    rows = [[*_described(each), *_about_meaning(each, entry.ignored_keys)] for each in approved]
    return _sheet(name, f"{_DESCRIPTION}, {_MEANING}", rows, extension)


def _as_data(utterance: DerivedUtterance, ignored: list[str]) -> dict[str, object]:
    """Return an approved utterance as `joute run` reads it."""
    sent, meanings = utterance.sent, utterance.acceptable_meanings
    expected = {"expected": meanings[0]} if len(meanings) == 1 else {"expected_any": meanings} if meanings else {}
    return {
        **{"id": str(utterance), "revision": sent.number, "text": sent.text, "labels": sent.labels},
        **{"initial_text": utterance.initial.text, **expected},
        **{"meaning_changes": utterance.meaning_changes, "suggested": utterance.is_suggested},
        **({"ignored": ignored} if ignored else {}),
    }


def approved_of(test_set: TestSet) -> HttpResponse:
    return _item_file(_approved_file(test_set, _approved(test_set.entry), {}))


def results(entry: Entry, version: SystemVersion, extension: str) -> HttpResponse:
    approved, name = _approved(entry), f"results-{entry.code}-{version.label}"
    standing = results_for(version, entry.utterances.all())
    if extension == "zip":
        derived = [_approved_file(test_set, approved, standing) for test_set in test_sets_of(entry)]
        files = [ItemFile(FileKind.RESULT, replace(f.header, system_version=version.label), f.items) for f in derived]
        return _archive(name, files)
    pairs = [(each, standing.get(each.pk) or Result()) for each in approved]
    rows = [
        [
            *_described(each),
            result.output,
            result.verdict,
            result.note,
            result.pk or 0,
            *_about_meaning(each, entry.ignored_keys),
            _YES_NO[result.is_automatic],
        ]
        for each, result in pairs
    ]
    return _sheet(
        name, f"{_DESCRIPTION}, output, verdict, error note, last result, {_MEANING}, automatic", rows, extension
    )


def selected(scope: AnalysisScope, selection: Selection, extension: str, *, with_outputs: bool) -> HttpResponse:
    """Return the utterances that a number counts. With their outputs, they make a results sheet for the designers."""
    headings = f"{_DESCRIPTION}, state, verdict, error note"
    headings += (
        ", earlier verdict, earlier error note" * bool(selection.against) + ", output, last result" * with_outputs
    )
    standing, rows = results_for(scope.version, scope.entry.utterances.all()), []
    for (_case, earlier), each in with_utterances(scope, selection.apply(scope)):
        result = standing.get(each.pk) or Result()
        row = [*_described(each), each.state, result.verdict, result.note]
        row += [earlier.status, earlier.note] if earlier else []
        rows.append([*row, result.output, result.pk or 0] if with_outputs else row)
    return _sheet(f"utterances-{scope.entry.code}-{scope.version.label}", headings, rows, extension)


def _described(utterance: DerivedUtterance) -> list[Cell]:
    sent = utterance.sent
    return [str(utterance), sent.number, utterance.initial.text, sent.text, join_labels(sent.labels)]


def _about_meaning(utterance: DerivedUtterance, ignored: list[str]) -> list[Cell]:
    flags = (utterance.meaning_changes, utterance.is_suggested)
    keys = json.dumps(ignored, ensure_ascii=False) if ignored else ""
    return [*_meaning_cells(utterance.acceptable_meanings), *(_YES_NO[flag] for flag in flags), keys]


def _meaning_cells(meanings: list[Meaning]) -> list[Cell]:
    """Return the cells `expected`, for one meaning, and `expected_any`, for several."""
    if len(meanings) == 1:
        return [write_expected(meanings[0]), ""]
    return ["", json.dumps(meanings, ensure_ascii=False) if meanings else ""]


def _approved(entry: Entry) -> list[DerivedUtterance]:
    return list(sent_for(entry).filter(state=State.APPROVED))


def _approved_file(test_set: TestSet, approved: list[DerivedUtterance], standing: Mapping[int, Result]) -> ItemFile:
    items = []
    for each in approved:
        if each.test_set_id == test_set.pk:
            item = Item(each.initial_number, each.number, each.sent.text, tuple(each.sent.labels))
            result = standing.get(each.pk)
            items.append(
                replace(item, verdict=Verdict(result.verdict), note=result.note) if result and result.verdict else item
            )
    return ItemFile(FileKind.DERIVED, _header(test_set, test_set.versions.get(number=test_set.version)), items)


def _header(test_set: TestSet, version: TestSetVersion) -> Header:
    entry, team = test_set.entry, test_set.team
    return Header(entry.code, team.code, _person(entry.team), _person(team), version.number, version.dated)


def _person(team: Team) -> Person:
    return Person(team.name, team.laboratory or team.code)


def _item_file(file: ItemFile) -> HttpResponse:
    return text_download(write_item_file(file), file.header.file_name(file.kind), "text/plain")


def _archive(name: str, files: Iterable[ItemFile]) -> HttpResponse:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files:
            if file.items:
                archive.writestr(file.header.file_name(file.kind), write_item_file(file))
    return generated_download(output.getvalue(), f"{name}.zip", "application/zip")


def _sheet(name: str, headings: str, rows: list[list[Cell]], extension: str) -> HttpResponse:
    table = Table(name, [Column(heading) for heading in headings.split(", ")], rows)
    if extension == "xlsx":
        return generated_download(as_workbook([table], _CHOICES), f"{name}.xlsx", CONTENT_TYPE)
    if extension == "csv":
        return csv_download(table.as_csv(), f"{name}.csv")
    raise Http404
