from contextlib import suppress
from datetime import date

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from scoring.challenge.contents import Expected
from scoring.challenge.item_files import write_item_file
from scoring.challenge.items import FileKind, Header, Item, ItemFile, Person, Verdict
from scoring.challenge.labels import split_labels, usual_spellings
from scoring.challenge.uploads import read_upload
from scoring.challenge.wording import note_fault, one_line, utterance_fault
from scoring.notes import UnusableInputError
from scoring.sources import Source
from tests.support.item_files import RULE, examples_of_the_method, header, item_file
from tests.support.needs import SHARED, needs_shared
from tests.support.processes import joute


def read(text, name="file.txt"):
    return read_upload([Source(name, text if isinstance(text, bytes) else text.encode())], Expected()).files[0]


def problems(*sources):
    with pytest.raises(UnusableInputError) as raised:
        read_upload(
            [Source("file.txt", each.encode()) if isinstance(each, str) else each for each in sources], Expected()
        )
    return [(problem.line, problem.code) for problem in raised.value.problems]


@pytest.mark.parametrize(
    ("written", "item"),
    [
        ("<1.10> un  train </1.10>", Item(1, 10, "un  train")),
        ("<1.2> [bruit] un train [A + B] </1.2>", Item(1, 2, "[bruit] un train", ("A", "B"))),
        ("<1.2> un train [bruit] [] </1.2>", Item(1, 2, "un train [bruit]")),
        ("<1.2> x [A GAUCHE ET A DROITE] </1.2>", Item(1, 2, "x", ("A GAUCHE ET A DROITE",))),
        ("<1.2> x [Clivée + CLIVEE +] </1.2>", Item(1, 2, "x", ("Clivée",))),
        ("<1.2> un\n   train\n[A\n+ B] </1.2>", Item(1, 2, "un train", ("A", "B"))),
        ("<1.2> x [A] <RES=1></1.2>", Item(1, 2, "x", ("A",), Verdict.CORRECT)),
        ("<1.2> x < res = 0 > </1.2>", Item(1, 2, "x", (), Verdict.WRONG)),
        ("<1.2> x [A] <RES=0 ERR=a -> [b] (c>d)></1.2>", Item(1, 2, "x", ("A",), Verdict.WRONG, "a -> [b] (c>d)")),
        ("<1.2> x <RES=0 ERR=[Partiel] la date></1.2>", Item(1, 2, "x", (), Verdict.INCOMPLETE, "la date")),
        ("<1.2> x <RES=0 ERR=[ partial ] la date></1.2>", Item(1, 2, "x", (), Verdict.INCOMPLETE, "la date")),
        ("<1.2> x <RES=0 ERR=[INCOMPLETO]></1.2>", Item(1, 2, "x", (), Verdict.INCOMPLETE)),
        ("<1.2> <euh> 3 < 4 <respire> </1.2>", Item(1, 2, "<euh> 3 < 4 <respire>")),
        ("<3> un train [bruit] </3>", Item(3, None, "un train [bruit]")),
    ],
)
def test_item_is_read_exactly(written, item):
    assert read(written).items == [item]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end_give_the_same_items(encoding, line_end):
    text = header() + "\n....\n<1.1> c’est à Nîmes [DÉTACHEMENT] </1.1>\n"
    [item] = read(text.replace("\n", line_end).encode(encoding)).items
    assert (item, item.line) == (Item(1, 1, "c’est à Nîmes", ("DÉTACHEMENT",)), 11)


def test_every_problem_is_reported_at_once_with_its_line():
    lines = [
        "<1.1> a </1.2>",
        "<1.3> never closed",
        "<1.1> again </1.1>",
        "stray words",
        "<1.4> b <RES=2></1.4>",
        "<1.5> c <RES=1><RES=0></1.5>",
        "<1.6> d <RES=1> [A] </1.6>",
        "<1.7> e RES=1 </1.7>",
        "<1.8> [A] </1.8>",
        "</1.9>",
        "<2> f </2>",
        "<2.1> g <RES=1 ERR=[partiel]></2.1>",
        "<2.2> never closed either",
    ]
    codes = ["other-closing", "unclosed-item", "repeated-number", "stray-text", *["bad-verdict"] * 4, "empty-text"]
    codes += ["unopened-item", "bad-number", "bad-verdict", "unclosed-item"]
    assert problems("\n".join(lines)) == list(enumerate(codes, 1))


def test_files_are_checked_against_each_other():
    initials = item_file("INIT", "<1> a </1>")
    first = item_file("RESULT", "<1.1> b <RES=1></1.1>", "<2.1> c <RES=1></2.1>", name="r1")
    again = item_file("RESULT", "<1.1> b <RES=0></1.1>", name="r2")
    other_challenger = item_file("RESULT", "<1.1> b <RES=0></1.1>", team="THIRD")
    other_version = item_file("RESULT", "<1.1> b <RES=0></1.1>", more=["VERSION SYSTEME : 2"])
    assert problems(initials, first, again, other_challenger, other_version) == [
        (11, "unknown-initial"),
        (10, "two-verdicts"),
    ]


def test_one_unreadable_file_hides_no_problem_of_another():
    assert problems(Source("a.txt", b"<1.1> a"), Source("b.pdf", b"%PDF-1"), Source("c.txt", b"<1.1> \x01 </1.1>"))[
        -2:
    ] == [
        (None, "not-text"),
        (1, "control-character"),
    ]


def test_header_gives_codes_people_version_and_date():
    text = header("RESULT", "MY_RAIL", "LAB-2", 3, ["Version Système: 1.5", "REMARQUE : rien"]) + "<1.1> a </1.1>"
    designer, challenger = Person("Makers of MY_RAIL", "LABMY_RAIL"), Person("Writers LAB-2", "LAB-2")
    assert read(text).header == Header("MY_RAIL", "LAB-2", designer, challenger, 3, date(2001, 4, 3), "1.5")


@pytest.mark.parametrize("written", ["25/04/2001", "25.4.01", "25-04-2001", "2001-04-25"])
def test_dates_are_day_first(written):
    assert read(f"{RULE}\nDATE : {written}\n{RULE}\n<1.1> a </1.1>").header.dated == date(2001, 4, 25)


@pytest.mark.parametrize(
    "line",
    ["DATE : 04/25/2001", "VERSION : deux", "no colon", "FICHIER TEST : DERIVE_OTHER_RIV.TXT", "FICHIER INITIAL : x"],
)
def test_bad_header_line_is_named(line):
    assert problems(f"{RULE}\nFICHIER INITIAL : INIT_RAIL.TXT\n{line}\n{RULE}\n<1.1> a </1.1>")[0] == (3, "bad-header")


def test_joined_files_are_refused():
    assert (10, "stray-text") in problems(header() + "<1.1> a </1.1>\n" + header(team="OTHER") + "<1.2> b </1.2>")


def test_doubtful_items_are_pointed_out():
    notes = read_upload(
        [
            item_file(
                "RESULT",
                "<1.1> a [INCISE <RES=1></1.1>",
                "<1.2> b </1.2>",
                "<1.3> c [A] + [B]\n...\n[C] </1.3>",
                "<1.4> d [A] + [B] </1.4>",
            )
        ],
        Expected(),
    ).notes
    assert [(note.line, note.code) for note in notes.warnings] == [
        (10, "brackets-as-text"),
        (11, "unjudged"),
        (13, "dots-as-text"),
        (15, "brackets-as-text"),
    ]


@pytest.mark.parametrize(
    ("end", "code"),
    [
        ("[Incise, FAUX DEPART] <RES=1>", "joined-labels"),
        ("[INCISE et faux départ] <RES=1>", "joined-labels"),
        ("[INCISE] [FAUX DEPART] <RES=1>", "brackets-as-text"),
        ("[FAUX-DÉPART] <RES=1>", "similar-labels"),
        ("[INCISES] <RES=1>", "similar-labels"),
        ("<RES=0 ERR=partiel : la date>", "partial-mark"),
        ("<RES=0 ERR=la date (partial)>", "partial-mark"),
        ("[bruit] [INCISE ET AUTRE] <RES=0 ERR=analyse partielle>", None),
    ],
)
def test_what_probably_counts_otherwise_than_meant_is_pointed_out(end, code):
    file = item_file("RESULT", "<1.1> a [INCISE + FAUX DEPART] <RES=1></1.1>", f"<1.2> b {end}</1.2>")
    warnings = read_upload([file], Expected()).notes.warnings
    assert [(note.line, note.code) for note in warnings] == ([(11, code)] if code else [])


def test_label_is_shown_as_it_was_most_often_written():
    assert list(usual_spellings(["Faux départ", "FAUX DEPART", "faux  depart", "FAUX DEPART", "x"]).values()) == [
        "FAUX DEPART",
        "x",
    ]


@pytest.mark.parametrize(
    ("text", "labels"),
    [("a <1.2> b", ()), ("a </3>", ()), ("a <RES=1>", ()), ("a", ("B]",)), ("a", ("B+C",)), ("a\x07", ())],
)
def test_what_a_file_cannot_carry_is_refused(text, labels):
    assert utterance_fault(text, labels)


PIECES = st.sampled_from(
    [*"<>[]+/=. \n\t1aé’\xa0", "<1", "2>", "RES", "<RES", "ERR=", "[partiel]", "[]", "===", "...", "\u2028"]
)
TYPED = st.lists(PIECES | st.characters(), max_size=7).map("".join).map(one_line)


@st.composite
def accepted_items(draw):
    items = []
    for number in range(draw(st.integers(1, 4))):
        text, labels, verdict = draw(TYPED), split_labels(draw(TYPED)), draw(st.none() | st.sampled_from(Verdict))
        note = draw(TYPED) if verdict else ""
        if not utterance_fault(text, labels) and not note_fault(note):
            items.append(Item(draw(st.integers(0, 30)), number * 5, text, labels, verdict, note))
    assume(items)
    return items


@given(accepted_items())
def test_any_accepted_items_survive_writing_and_reading(items):
    people = Person("A (b)", "Lab"), Person("C: d", "Lab 2")
    results = ItemFile(FileKind.RESULT, Header("S", "T", *people, 2, date(2001, 4, 2), "1"), items)
    initials = [Item(number, None, item.text) for number, item in enumerate(items)]
    for file in (results, ItemFile(FileKind.INITIAL, Header("S", designer=people[0], constraints="ASCII"), initials)):
        assert read(write_item_file(file)) == file


def test_line_breaks_in_stored_names_stay_out_of_the_header():
    team = Person("Team\r\nElm", "Lab\u2028Two")
    header = Header("S", "T", team, team, system_version="2\nbeta")
    written = write_item_file(ItemFile(FileKind.RESULT, header, [Item(1, 1, "a", (), Verdict.CORRECT)]))
    back = read(written).header
    assert (back.challenger, back.system_version) == (Person("Team Elm", "Lab Two"), "2 beta")


@given(
    st.lists(PIECES | st.sampled_from(["<1.1>", "</1.1>", "<RES=0", RULE + "\n", "DATE:"]), max_size=20).map("".join)
)
def test_any_text_is_read_or_refused_and_what_is_read_can_be_written(text):
    files = []
    with suppress(UnusableInputError):
        files = read_upload([Source("file.txt", text.encode())], Expected()).files
    for file in files:
        assert read(write_item_file(file)).items == file.items


def test_check_command_lists_problems_and_loads_no_django(tmp_path):
    (tmp_path / "good.txt").write_text(header() + "<1.1> a </1.1>")
    (tmp_path / "bad.txt").write_text("<1.1> a </1.1>\n<1.2> b </1.3>")
    good = joute("check", "challenge", "good.txt", cwd=tmp_path, PYTHONPROFILEIMPORTTIME=1)
    assert (good.returncode, "Derived utterances: 1." in good.stdout, "django" in good.stderr) == (0, True, False)
    bad = joute("check", "challenge", "bad.txt", "missing.txt", cwd=tmp_path)
    assert bad.returncode == 1
    assert {line.split(": ")[0] for line in bad.stderr.splitlines()} == {"bad.txt:2", "missing.txt"}


@needs_shared
def test_the_methods_own_examples_are_read_exactly():
    derived, results = read_upload(examples_of_the_method(), Expected()).files
    people = Person("J. Villaneau", "VALORIA"), Person("M.Z. Kurdi", "CLIPS")
    assert derived.header == results.header == Header("LAMBDACOMP", "CLIPS", *people, 2, date(2001, 4, 2))
    assert [(item.tag, item.labels, item.verdict, item.note) for item in results.items] == [
        ("1.1", ("EXTRACTION GAUCHE", "CLIVAGE"), "correct", ""),
        ("1.2", ("EXTRACTION A GAUCHE ET A DROITE",), "wrong", "substitution 10 (décembre) par 19"),
        ("2.1", ("INCISE",), "correct", ""),
    ]
    lines = examples_of_the_method()[0].data.decode().splitlines()
    assert [f"<{item.tag}> {item.text} [" for item in derived.items] == [
        line[: line.index("[") + 1] for line in lines if line.startswith("<")
    ]


@needs_shared
def test_real_files_are_read_whole():
    paths = sorted(path for path in (SHARED / "data/challenge").iterdir() if path.is_file())
    files = read_upload(map(Source.from_path, paths), Expected()).files
    assert [len(file.items) for file in files] == [900, 856, 3728, 3728, 3728]
