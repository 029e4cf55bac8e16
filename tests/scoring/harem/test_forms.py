"""CoNLL and JSON Lines, and the text to annotate in all three forms."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.harem import KIND
from scoring.harem.formats import read_collection
from scoring.notes import Notes
from scoring.sources import Source
from tests.support.harem import problems, reference_files, score

STREET, PERSON = ("LOCAL", "HUMANO", "RUA"), ("PESSOA",)


def entities(text, notes=None):
    [document] = read_collection(Source("run", text.encode()), notes or Notes(), is_gold=False).documents.values()
    return [(each.plain_text, *each.labels) for each in document.entities]


def conll(lines):
    return "-DOCSTART- d\n" + lines.replace(",", "\n")


def json_line(*spans, **fields):
    return json.dumps({"id": "d", "text": "😀 Rua Nova, Ana", "spans": spans, **fields})


def handouts(gold, public=None):
    return {form: KIND.handout(form, reference_files(gold, public)) for form in KIND.handouts}


@pytest.mark.parametrize(
    "lines",
    [
        "Rua B-LOCAL/HUMANO/RUA,Nova I-LOCAL/HUMANO/RUA,Ana B-PESSOA,vem O",
        "Rua b-local/humano/rua,Nova i-local/humano/rua,vê o,# newpar,Ana s-pessoa",
        "Rua B-local.humano.rua,Nova E-local.humano.rua,Ana S-PESSOA",
        "Rua N O B-LOCAL-HUMANO-RUA,Nova  ADJ O L-LOCAL-HUMANO-RUA,,Ana N O U-PESSOA",
        "Rua Nova\tB-LOCAL/HUMANO/RUA,Ana\t\tB-PESSOA",
        "Rua\xa0Nova B-LOCAL/HUMANO/RUA,Ana B-PESSOA",
        "1 Rua B-LOCAL/HUMANO/RUA,2 Nova I-LOCAL/HUMANO/RUA,,1 Ana B-PESSOA",
        "# text = Plano B,Rua B-LOCAL/HUMANO/RUA,Nova I-LOCAL/HUMANO/RUA,# O,Ana B-PESSOA",
        "Rua O B-LOCAL/HUMANO/RUA 0.98,Nova O I-LOCAL/HUMANO/RUA 1,Ana O B-PESSOA 9.5e-01",
        "Rua\tB-LOCAL/HUMANO/RUA, \tI-LOCAL/HUMANO/RUA,Nova\tI-LOCAL/HUMANO/RUA,,\tO,Ana\tB-PESSOA",
        "Rua O B-LOCAL/HUMANO/RUA,  O I-LOCAL/HUMANO/RUA,Nova O I-LOCAL/HUMANO/RUA,Ana O B-PESSOA",
        "  Rua B-LOCAL/HUMANO/RUA,  Nova I-LOCAL/HUMANO/RUA,  Ana B-PESSOA",
    ],
)
def test_conll_as_taggers_write_it(lines):
    notes = Notes()
    assert entities(conll(lines), notes) == [("Rua Nova", STREET), ("Ana", PERSON)]
    assert not notes.warnings


def test_conll_tag_that_continues_nothing_starts_an_entity_with_a_warning():
    notes = Notes()
    found = entities(conll("Ana I-PESSOA,Rui I-PESSOA,,Eva I-PESSOA,Faro I-LOCAL|OBRA,Beja B"), notes)
    assert found == [("Ana Rui", PERSON), ("Eva", PERSON), ("Faro", ("LOCAL",), ("OBRA",)), ("Beja",)]
    assert [(each.code, each.line, each.values["count"]) for each in notes.warnings] == [("stray-tag", 2, 3)]


@pytest.mark.parametrize(
    "start",
    ["# newdoc id = {}", "#newdoc_id={}", "-DOCSTART- -X- O\n# newdoc id = {}", "-docstart- {} o\n# newdoc id = x"],
)
def test_conll_document_is_named_by_either_mark(start):
    run = f"{start.format('a')}\n# sent_id = 1\nFaro B\n\n{start.format('b')}\nBeja B"
    assert score({"a": "[Faro]", "b": "[Beja]"}, Source("run", run.encode()))["strict.identification.f"] == 1


def test_conll_docid_may_be_followed_by_empty_columns():
    run = Source("run", b"# made by a tagger\n-DOCSTART- d 1 -X- O\nFaro B")
    assert score({"d 1": "[Faro]"}, run)["strict.identification.f"] == 1


@pytest.mark.parametrize(
    "line",
    [
        json_line({"start": 2, "end": 10, "label": "LOCAL/HUMANO/RUA"}, {"start": 12, "end": 15, "label": "PESSOA"}),
        json_line([12, 15, "pessoa"], [2.0, 10.0, "LOCAL HUMANO RUA"]),
        json_line({"Start": 2, "End": 10, "labels": ["LOCAL:HUMANO:RUA"], "text": "Rua Nova"}, [12, 15, "PESSOA"]),
        json_line(entities=[[2, 10, "LOCAL/HUMANO/RUA"], [12, 15, "PESSOA"]]),
        json_line(
            {"start": 2, "end": 10, "entity_group": "LOCAL/HUMANO/RUA", "score": 0.9},
            {"start_char": 12, "end_char": 15, "type": "PESSOA"},
        ),
        json_line(
            {"start_pos": 2, "end_pos": 10, "labels": [{"value": "LOCAL/HUMANO/RUA", "confidence": 1}]},
            {"type": "labels", "value": {"start": 12, "end": 15, "labels": ["PESSOA"]}},
        ),
        json_line([2, 10, "LOCAL/HUMANO/RUA"], [13, 16, "PESSOA"], text="e\u0301Rua\nNova, \0Ana"),
    ],
)
def test_json_lines_as_taggers_write_them(line):
    assert entities(line) == [("Rua Nova", STREET), ("Ana", PERSON)]


def test_id_from_a_macs_file_name_is_found():
    run = Source("run", json_line([0, 4, None], id="sa\u0303o", text="Faro").encode())
    assert score({"são": "[Faro]"}, run)["strict.identification.f"] == 1


def test_spans_may_overlap_and_be_vague_or_unclassified():
    found = entities(json_line([2, 10, None], [6, 10, ["LOCAL", "PESSOA"]]))
    assert found == [("Rua Nova",), ("Nova", ("LOCAL",), PERSON)]


def test_offsets_that_cut_a_word_are_warned_about():
    notes = Notes()
    entities(json_line([2, 9, "LOCAL"]), notes)
    assert [(each.code, each.values["text"]) for each in notes.warnings] == [("cut-word", "Rua Nov")]
    entities(json_line([0, 2, "LOCAL"], text="Se\u0301"), notes)
    assert len(notes.warnings) == 2


@pytest.mark.parametrize(
    ("text", "line", "code"),
    [
        (conll("Faro"), 2, "bad-conll"),
        (conll("Faro O LOCAL 0.9"), 2, "bad-conll"),
        (conll("em O,Faro LOCAL"), 3, "bad-conll"),
        (conll("Faro B-A/B/C/D"), 2, "bad-conll"),
        ("Faro O\n-DOCSTART- d", 1, "bad-conll"),
        ("-DOCSTART- -X- -X- O\nFaro O", 1, "no-docid"),
        (conll("Faro O,-DOCSTART- d"), 3, "repeated-docid"),
        ("\n" + json_line()[:-1], 2, "bad-json"),
        (json_line(text=None), 1, "bad-json"),
        (json_line(text="\ud83d"), 1, "bad-json"),
        (json_line([2, 16, "LOCAL"]), 1, "bad-json"),
        (json_line([2.5, 10, "LOCAL"]), 1, "bad-json"),
        (json_line({"start": 2, "end": 10}), 1, "bad-json"),
        (json_line({"start": 2, "end": 5, "entity": "B-LOCAL"}), 1, "bad-json"),
        (json_line({"start": 3, "end": 11, "label": "LOCAL", "text": "Rua Nova"}), 1, "bad-json"),
        (json_line({"start": 2, "end": 10, "label": "LOCAL", "tipo": "HUMANO"}), 1, "bad-json"),
        (json_line([2, 10, "LOCAL"], entities=[[12, 15, "PESSOA"]]), 1, "bad-json"),
        pytest.param(json_line(*[[2, 10, "LOCAL"]] * 51), 1, "bad-json", id="too many spans"),
        pytest.param('{"id": ' + "[" * 100_000, 1, "bad-json", id="deep JSON"),
    ],
)
def test_bad_line_is_named(text, line, code):
    assert problems(entities, text) == [(line, code)]


def test_text_to_annotate():
    given = handouts("<P>[Ana/PESSOA] &amp; <ALT>[Rua 12] | Rua [12]</ALT></P><OMITIDO><P>[Luso]s.</P></OMITIDO>")
    assert '<DOC DOCID="d">\n<P>Ana &amp; Rua 12</P>\n<P>Lusos.</P>\n</DOC>' in given["xml"]
    assert given["conll"] == "-DOCSTART- d\n\nAna\tO\n&\tO\nRua\tO\n12\tO\n\nLusos\tO\n.\tO\n\n"
    assert json.loads(given["jsonl"]) == {"id": "d", "text": "Ana & Rua 12\nLusos.", "spans": []}


@pytest.mark.parametrize("text", ["Viu ({}), e {}.", 'Leu "{}" e «{}»!', "Leu '{}' d'água, {}", 'E "{} disse {}'])
def test_indentation_does_not_show_where_entities_stood(text):
    assert handouts(text.format(*["\n    [Faro]\n    "] * 2)) == handouts(text.format("Faro", "Faro"))


MARKINGS = ["{0}", "[{0}/LOCAL]", "<OMITIDO>[{0}]</OMITIDO>", "<ALT>[{0}] | {0}</ALT>", "<ALT>{0}|[{0}] |\n{0}</ALT>"]
PIECES = st.tuples(st.sampled_from(["Faro", "São 7", "de"]), st.sampled_from(["", " ", "-", ", ", '"', "'", "<P/>"]))


@given(st.lists(st.tuples(PIECES, st.sampled_from(MARKINGS)), max_size=6))
def test_any_gold_gives_the_same_bytes_as_its_bare_text(pieces):
    gold = "".join(marking.format(words) + gap for (words, gap), marking in pieces)
    assert handouts(gold) == handouts("".join(words + gap for (words, gap), _ in pieces))


@pytest.mark.parametrize(
    ("form", "bare", "annotated"),
    [
        ("xml", "São Brás", '<EM CATEG="LOCAL">São Brás</EM>'),
        ("conll", "São\tO\nBrás\tO", "São\tB-LOCAL\nBrás\tI-LOCAL"),
        ("jsonl", "[]", '[[19, 27, "LOCAL"]]'),
    ],
)
def test_text_once_annotated_is_scored(form, bare, annotated):
    gold, notes = {"a &quot;1&quot;": "<P>Brás, 3,5 km.</P><P>Vi o [São Brás/LOCAL].</P>"}, Notes()
    run = Source("run", handouts(gold)[form].replace(bare, annotated).encode())
    assert (score(gold, run, notes)["strict.classification.f"], notes.warnings) == (1, [])
