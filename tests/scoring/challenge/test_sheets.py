import io
import zipfile
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from openpyxl import load_workbook

from scoring.challenge.changes import changed_words
from scoring.challenge.contents import Expected, Purpose
from scoring.challenge.items import UtteranceId, Verdict
from scoring.challenge.records import Decision, Judgement, Reason
from scoring.challenge.uploads import read_upload
from scoring.challenge.wording import one_line, text_fault
from scoring.formats.workbooks import as_workbook
from scoring.notes import UnusableInputError
from scoring.reports.tables import Column, Table
from scoring.sources import Source
from tests.support import workbooks
from tests.support.item_files import item_file
from tests.support.readers import workbook_parts, zipped

FIRST, TENTH = UtteranceId("RIV", 1, 1), UtteranceId("RIV", 1, 10)


def workbook(*rows):
    return workbooks.workbook(rows)


def read(content, purpose, name="sheet.csv", **expected):
    data = content if isinstance(content, bytes) else content.encode()
    return read_upload([Source(name, data)], Expected(purpose, **expected))


def problems(content, purpose, **expected):
    with pytest.raises(UnusableInputError) as raised:
        read(content, purpose, **expected)
    return [(problem.line, problem.message()) for problem in raised.value.problems]


def placeless(records):
    return [replace(record, file="", line=None) for record in records]


@pytest.mark.parametrize(
    "content",
    [
        'id,verdict,error note\nRIV/1.1,correct,\nRIV/1.10,wrong,"a, b; é"\n',
        'sep=;\nID;Verdict;Erreur\n\n;;\nriv/1.1;1.0;\nRIV / 1.10;0;"a, b; é"\n'.encode("cp1252"),
        "Our results\nerr\tid\tRES\n\tRIV/1.1\tOK\na, b; é\tRIV/1.10\tFaux".encode("utf-16"),
        '{"id": "RIV/1.1", "verdict": true}\n{"id": "RIV/1.10", "verdict": 0, "note": "a, b; é"}',
        workbook([], ["id", "verdict", "note"], ["RIV/1.1", 1], ["RIV/1.10", 0.0, "a, b; é"]),
        workbook(["id", "verdict", "note"], ["RIV/1.1", True], ["RIV/1.10", (0, "0.00"), "a, b; é"]),
        ',id,verdict,note\n0,RIV/1.1,correct,\n1,RIV/1.10,wrong,"a, b; é"',
    ],
)
def test_results_are_the_same_however_the_table_was_saved(content):
    assert placeless(read(content, Purpose.RESULTS).judgements()) == [
        Judgement(FIRST, Verdict.CORRECT, ""),
        Judgement(TENTH, Verdict.WRONG, "a, b; é"),
    ]


def test_outputs_need_no_verdict_and_keep_their_lines():
    assert placeless(read('id,output\nRIV/1.1,"a\n=====\n  b"\n', Purpose.RESULTS).judgements()) == [
        Judgement(FIRST, output="a\n=====\n  b")
    ]


def test_script_can_answer_the_plain_lines_with_its_outputs():
    assert placeless(read('RIV/1.1\t"a"\tb\n', Purpose.RESULTS).judgements()) == [Judgement(FIRST, output='"a"\tb')]


def test_numbers_of_a_pasted_list_are_not_text():
    for pasted, texts in (
        ("1. un\n2) deux", ["un", "deux"]),
        ("1. un\ndeux", ["1. un", "deux"]),
        ("•\tun\n- deux\n-3 degrés", ["un", "deux", "-3 degrés"]),
    ):
        assert [each.text for each in read(pasted, Purpose.INITIALS, "list.txt").initials()] == texts


def test_review_sheet_takes_a_known_reason_or_free_words():
    rows = ["RIV/1.1,1,Reject,Out of domain,mieux", "RIV/1.10,2,reject,too long,", "RIV/2.1,1,,,"]
    assert placeless(read("\n".join(["id,revision,decision,reason,suggestion", *rows]), Purpose.REVIEWS).decisions) == [
        Decision(FIRST, 1, False, Reason.DOMAIN, "", "mieux"),
        Decision(TENTH, 2, False, Reason.OTHER, "too long"),
    ]


@pytest.mark.parametrize(
    ("purpose", "content", "line", "cause"),
    [
        (Purpose.RESULTS, workbook(["id", "verdict"], [1.10, "wrong"]), 2, "challenger’s code"),
        (Purpose.RESULTS, workbook(["id", "verdict", "note"], ["RIV/1.1", 0, date(2001, 12, 10)]), 2, "as text"),
        (Purpose.INITIALS, workbook(["text"], ["un"], ['=A2&" deux"']), 3, "saved without its result"),
        (Purpose.INITIALS, workbook(["text"], [True]), 2, "into “TRUE”"),
        (Purpose.INITIALS, workbook(["text"], [(0.5, "0%")]), 2, "into “50%”"),
        (Purpose.INITIALS, workbook(["text"], [(12.5, "0.00 €")]), 2, "as text"),
        (Purpose.INITIALS, workbook(["text"], ["#VALUE!"]), 2, "into “#VALUE!”"),
        (Purpose.INITIALS, workbook(["text"], ["#NOM?"]), 2, "into “#NOM?”"),
        (Purpose.INITIALS, "id,text\n1,#VALUE!", 2, "into “#VALUE!”"),
        (Purpose.RESULTS, "id,verdict\nRIV/1.1,2", 2, "correct, incomplete, wrong"),
        (Purpose.RESULTS, "id,verdict,note\nRIV/1.1,0,a, b", 2, "under no heading"),
        (Purpose.RESULTS, 'id,verdict,note\nRIV/1.1,0,"a\nRIV/1.2,1,', 2, "double quote"),
        (Purpose.RESULTS, 'id,verdict,output\nRIV/1.1,0,"a\nb"\nRIV/1.1,1,', 4, "second verdict"),
        (Purpose.RESULTS, "id,verdict,note\nRIV/1.1,,a", 2, "no verdict"),
        (Purpose.RESULTS, "id,verdict,res\nRIV/1.1,1,0", 1, "Two columns"),
        (Purpose.RESULTS, "RIV/1.1\t1", None, "headings"),
        (Purpose.RESULTS, "id,text\nRIV/1.1,a", None, "verdict / output"),
        (Purpose.RESULTS, '{"id": "RIV/1.1"}\n[1]', 2, "JSON object"),
        (Purpose.RESULTS, workbook(["id"])[:-30], None, "damaged"),
        (Purpose.RESULTS, item_file("DERIVE", "<1.1> a </1.1>").data, None, "RESULT file"),
        (Purpose.REVIEWS, "id,revision,decision\nRIV/1.1,1,reject", 2, "needs a reason"),
        (Purpose.REVIEWS, "id,revision,decision,suggestion\nRIV/1.1,1,,mieux", 2, "goes with"),
        (Purpose.REVIEWS, "id,revision,decision\nRIV/1.1,1,x", 2, "approve, reject"),
        (Purpose.RESULTS, '{"id": "RIV/1.1", "verdict": 1, "text": "\\u0000"}', 1, "control character"),
        (Purpose.RESULTS, "".join(f'{{"RIV/1.{n}": 1}}\n' for n in range(101)), None, "different keys"),
        (Purpose.DERIVED, 'initial\ttext\n1\t"un billet\n2\tpour Tours"', 2, "left open"),
        (Purpose.DERIVED, "id,text\nOTHER/1.1,a", 2, "another team"),
        (Purpose.DERIVED, "id,initial,text\nRIV/1.1,2,a", 2, "not derived from"),
        (Purpose.DERIVED, "initial,text\n3,a", 2, "no initial utterance 3"),
        (Purpose.DERIVED, "id,text\nRIV/1.1,a\nRIV/1.1,b", 3, "second time"),
        (Purpose.DERIVED, item_file("DERIVE", "<1.1> a </1.1>", system="BUS").data, None, "belongs to BUS"),
        (Purpose.DERIVED, "initial,text\n" + "1,a\n" * 11, None, "limit of 10 items"),
    ],
)
def test_bad_table_gets_its_line_and_its_cause(purpose, content, line, cause):
    team = "RIV" if purpose == Purpose.DERIVED else None
    found = problems(content, purpose, system="RAIL", team=team, initials={1, 2}, most_items=10)
    assert any(place == line and cause in message for place, message in found), found


def test_plain_initial_utterances_are_not_taken_for_a_table():
    contents = read("non, texte, pardon\n\nune note\n", Purpose.INITIALS, "list.txt")
    assert [(each.line, each.text) for each in contents.initials()] == [(1, "non, texte, pardon"), (3, "une note")]


def test_check_takes_the_plain_list_that_the_site_takes():
    assert [each.text for each in read("•\tun billet, vite\n•\tune note", None, "list.txt").initials()] == [
        "un billet, vite",
        "une note",
    ]
    assert read("Ours\nid;verdict\nRIV/1.1;1", None, "list.txt").result_rows[0].id == FIRST
    assert problems("un\n#VALEUR!", None, name="list.txt")[0][0] == 2


def test_check_takes_the_approved_set_in_which_each_challenger_has_a_first_utterance():
    assert [each.text for each in read("id,text\nRIV/1.1,a\nELM/1.1,b", None).derived()] == ["a", "b"]
    assert "RIV/1.1 is given a second time" in problems("id,text\nRIV/1.1,a\nRIV/1.1,b", None)[0][1]


def test_formula_is_read_by_its_result_even_an_empty_one():
    rows = ('<c t="s"><v>0</v></c>', '<c t="str"><f>B1</f><v></v></c>', '<c t="str"><f>B2</f><v>un</v></c>')
    book = zipped(workbook_parts("".join(f"<row>{cells}</row>" for cells in rows), ["text"]))
    assert [each.text for each in read(book, Purpose.INITIALS).initials()] == ["un"]


def test_what_is_left_out_is_pointed_out():
    notes = read("Title\nid,verdict,verdit\nRIV/1.1,1,0", Purpose.RESULTS).notes
    assert [(note.line, note.code) for note in notes.warnings] == [(1, "title-line"), (2, "unknown-column")]


def test_archive_gives_all_its_files():
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for team in ("A", "B"):
            archive.writestr(f"folder/{team}.txt", item_file("DERIVE", "<1.1> a </1.1>", team=team).data)
        archive.writestr("__MACOSX/._A.txt", b"\0")
    files = read(output.getvalue(), Purpose.PAST, "all.zip").files
    assert [(file.name, file.header.team) for file in files] == [
        ("all.zip/folder/A.txt", "A"),
        ("all.zip/folder/B.txt", "B"),
    ]


def test_workbook_runs_no_formula():
    sheet = load_workbook(io.BytesIO(as_workbook([Table("a/b", [Column("text")], [["=1+1"]])]))).active
    assert (sheet["A2"].value, sheet["A2"].data_type) == ("=1+1", "s")


TYPED = (
    st.lists(st.sampled_from([*"'\"=+-@,;\t é1", "#N/A", "_x000D_", "===", "{"]), max_size=6).map("".join).map(one_line)
)


@given(st.lists(TYPED, min_size=1, max_size=3))
def test_any_accepted_text_survives_a_spreadsheet(texts):
    assume(not any(map(text_fault, texts)))
    table = Table("", [Column("id"), Column("text")], [[number, text] for number, text in enumerate(texts)])
    for content in (table.as_csv(), as_workbook([table])):
        assert [each.text for each in read(content, Purpose.INITIALS).initials()] == texts


def test_changed_words_are_marked_on_both_sides():
    old, new = changed_words("j'arrive à Tours demain", "euh ben j'arrive à Blois demain")
    assert [piece.text for piece in old if piece.is_changed] == ["Tours"]
    assert [piece.text for piece in new if piece.is_changed] == ["euh ben", "Blois"]
    assert "".join(piece.text for piece in new) == "euh ben j'arrive à Blois demain"
