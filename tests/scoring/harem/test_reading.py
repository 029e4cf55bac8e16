import unicodedata

import pytest

from scoring.harem.formats import read_collection
from scoring.harem.taxonomy import read_taxonomy, second_harem
from scoring.harem.words import words_between_cuts
from scoring.notes import Notes, UnusableInputError
from scoring.sources import Source
from tests.support.harem import problems, score
from tests.support.needs import SHARED, needs_shared

DOCUMENT = '<c><DOC DOCID="a">«IRMÃ» em <EM>São João</EM></DOC></c>'


def read(data, notes=None):
    return read_collection(Source("run.xml", data), notes or Notes(), is_gold=False).documents


@pytest.mark.parametrize(
    ("declared", "actual", "warnings"),
    [
        ("ISO-8859-1", "latin-1", []),
        ("UTF-8", "utf-8-sig", []),
        ("UTF-16", "utf-16", []),
        ("ISO-8859-1", "utf-8", ["wrong-declaration"]),
        ("UTF-8", "latin-1", ["guessed-encoding"]),
    ],
)
def test_wrong_declaration_is_recognised_not_misread(declared, actual, warnings):
    notes = Notes()
    text = DOCUMENT if declared == "ISO-8859-1" else DOCUMENT.replace("»", "")
    [entity] = read(f'<?xml version="1.0" encoding="{declared}"?>{text}'.encode(actual), notes)["a"].entities
    assert (entity.words, [each.code for each in notes.warnings]) == (["SÃO", "JOÃO"], warnings)


@pytest.mark.parametrize(
    ("xml", "line", "code"),
    [
        ('<c>\n<DOC DOCID="a">a & b</DOC></c>', 2, "bad-xml"),
        ('<c><DOC DOCID="a">\n<EM>a</DOC></c>', 2, "bad-xml"),
        ("", None, "unknown-form"),
        ("Faro B-LOCAL", None, "unknown-form"),
        ('<c><DOC DOCID="a"/>\n<DOC DOCID="a"/></c>', 2, "repeated-docid"),
        ("<c>\n<DOC/></c>", 2, "no-docid"),
        ("<c/>", None, "no-document"),
        ('<DOC DOCID="a"><EM>a\n<EM>b</EM></EM></DOC>', 2, "bad-nesting"),
        ('Aqui está:\n```xml\n<DOC DOCID="a">a</DOC>\n```', 3, "unknown-form"),
        ('<DOC DOCID="a"><em>a</em></DOC>', 1, "bad-tag"),
        ('<DOC DOCID="a"><EM categ="LOCAL">a</EM></DOC>', 1, "bad-tag"),
        ('<!DOCTYPE c [\n<!ENTITY x "xx">]><DOC DOCID="a">&x;</DOC>', 2, "xml-entity"),
        ('<!DOCTYPE c SYSTEM "absent.dtd">\n<DOC DOCID="a">&eacute;</DOC>', 2, "xml-entity"),
    ],
)
def test_bad_xml_gets_its_line_and_cause(xml, line, code):
    assert problems(read, xml.encode()) == [(line, code)]


@pytest.mark.parametrize(
    ("text_of", "limit"),
    [
        (lambda count: "<P>" * (count - 2) + "<OMITIDO>a</OMITIDO>" + "</P>" * (count - 2), 100),
        (lambda count: f"<ALT>{'|'.join(['a'] * count)}</ALT>", 50),
        (lambda count: "<ALT><EM>Faro</EM> | </ALT>" * count, 50),
        (lambda count: f"<EM>{'Faro ' * count}</EM>", 1000),
    ],
    ids=["depth", "alternatives", "entities on a word", "words in an entity"],
)
def test_limits(text_of, limit):
    def xml(count):
        return f'<c><DOC DOCID="a">{"<P>b</P><OMITIDO/>" * 200}\n{text_of(count)}</DOC></c>'.encode()

    assert list(read(xml(limit))) == ["a"]
    assert problems(read, xml(limit + 1)) == [(2, "limit")]


def test_accents_are_joined_to_their_letters():
    [entity] = read(unicodedata.normalize("NFD", DOCUMENT).encode())["a"].entities
    assert entity.words == ["SÃO", "JOÃO"]


@pytest.mark.parametrize(
    ("run", "said"),
    [
        ('<LOCAL TIPO="HUMANO">Faro</LOCAL>', "The file has no entity"),
        ('[Faro/LOCAL] <PESSOA TIPO="POVO"/>', "not read: <PESSOA>."),
        ('<EM ID="1" COREL="2" CATEG="LOCAL" TYPE="HUMANO" SUB="RUA">Faro</EM>', "not read: SUB, TYPE."),
        ("[Faro/LOCAL HUMANO|FISICO]", "the taxonomy lacks"),
    ],
)
def test_annotation_that_would_be_lost_is_warned_about(run, said):
    notes = Notes()
    score("[Faro/LOCAL]", run, notes)
    assert said in notes.warnings[0].message()


@pytest.mark.parametrize(
    "xml",
    [
        '<DOC DOCID="a"><EM>x</EM></DOC>\n<DOC DOCID="b"/>',
        '<?xml version="1.0"?>\n<DOC DOCID="a"><EM>x</EM></DOC>\n<?xml version="1.0"?>\n<DOC DOCID="b"/>',
        '\n<!-- ours -->\n<?xml version="1.0"?><c><DOC DOCID="a"><EM>x</EM></DOC><DOC DOCID="b"/></c>',
    ],
)
def test_documents_need_no_root_and_a_declaration_may_stand_anywhere(xml):
    assert {name: len(document.entities) for name, document in read(xml.encode()).items()} == {"a": 1, "b": 0}


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ('<c><DOC DOCID="a">São João & filhos</DOC></c>', "& is written &amp;"),
        ('<c><DOC DOCID="a">AT&T e</DOC></c>', "& is written &amp;"),
        ('<c><DOC DOCID="a">a&nbsp;b</DOC></c>', "HTML"),
        ('<c><DOC DOCID="a">3 < 4</DOC></c>', "write < as &lt;"),
        ("<c><DOC DOCID=“a”/></c>", "straight quotes"),
        ('<c><DOC DOCID="a"><EM>a</DOC></c>', "left open"),
        ('<c><DOC DOCID="a"><EM ID="1" ID="2"/></DOC></c>', "same attribute twice"),
        ('[{"id": "a", "text": "b", "spans": []}]', "one JSON list"),
        ('<c><DOC DOCID="a">a', "The file ends before"),
        ('<c><DOC DOCID="a"/></c><c/>', "root element"),
        ("<DOC>\n<DOCID>a</DOCID><TEXTO><PESSOA|LOCAL>Faro</PESSOA|LOCAL></TEXTO></DOC><DOC/>", "First HAREM"),
    ],
)
def test_broken_file_is_explained_in_plain_words(xml, cause):
    with pytest.raises(UnusableInputError, match=cause):
        read(xml.encode())


def test_labels_may_be_spelled_as_in_portuguese():
    gold, notes = "[Sé/ORGANIZACAO INSTITUICAO] [Fé/ABSTRACCAO] [Nó/COISA OBJECTO]", Notes()
    run = "[Sé/Organização instituição] [Fé/ABSTRAÇÃO] [Nó/coisa objeto]"
    metrics = score(gold, run, notes, scenario="Organização(*):abstração:COISA(OBJETO)")
    assert (metrics["strict.identification.gold"], metrics["strict.classification.f"], notes.warnings) == (3, 1, [])
    assert score("[Sé/AÇÃO]", "[Sé/ACAO]", conf="C:Ação")["strict.classification.score"] == 1.5


def test_entity_with_no_word_is_left_out_of_the_gold_and_the_run():
    text, notes = "[Faro/LOCAL] [%/VALOR] [/TEMPO]", Notes()
    metrics = score(text, text, notes)
    assert (metrics["strict.identification.gold"], metrics["strict.classification.f"]) == (1, 1)
    assert [(each.code, each.values["count"]) for each in notes.warnings] == [("wordless-entity", 2)]


def test_entities_with_no_category_are_counted():
    notes = Notes()
    score("[Faro] [Beja]", '<EM CATEGORIA="LOCAL">Faro</EM> [Beja/LOCAL]', notes)
    assert notes.facts[-1].message() == "Entities with no category: 1."


def test_conf_and_labels_may_be_in_any_letter_case():
    metrics = score("[Faro/Lugar]", "[Faro/Lugar]", conf="c : Lugar\r\n")
    assert metrics["strict.classification.score"] == 1 + (1 - 1 / 2)


def test_dtd_gives_no_attribute():
    xml = b'<!DOCTYPE c [<!ATTLIST EM CATEG CDATA "LOCAL">]><DOC DOCID="a"><EM>a</EM></DOC>'
    assert read(xml)["a"].entities[0].labels == ()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"scenario": "LOCAL(HUMANO;MARTE)"}, "position 14 needs one of these: FISICO, HUMANO"),
        ({"scenario": "LOCAL(HUMANO"}, "position 13 needs one of these: ; )"),
        ({"scenario": "LOCAL PESSOA"}, "position 7 needs one of these: :"),
        ({"system_scenario": "LOCAL:local"}, "named twice"),
        ({"weights": "1;1;nan;0"}, "four numbers"),
        ({"weights": "1e308;1e308;0;0"}, "from 0 to 1000"),
        ({"conf": "# nothing"}, "has no category"),
        ({"conf": "C:A\nS:B"}, "harem.conf:2: “S:B” belongs to nothing"),
        ({"conf": "C:A\nPESSOA"}, "harem.conf:2:"),
    ],
)
def test_bad_option_gets_its_place_and_cause(options, cause):
    with pytest.raises(UnusableInputError) as raised:
        score("a", "a", **options)
    assert cause in str(raised.value)


def test_each_warning_stands_once_with_its_count_and_first_places():
    notes = Notes()
    run = {"a": '<EM ID="1">em</EM> <EM ID="1">um</EM> [dia/TEMPO LUA] [só/X]'}
    score({"a": "num dia só", "b": "x", "c": "y"}, run, notes)
    assert {each.code: (each.values["count"], each.values["places"]) for each in notes.warnings} == {
        "duplicate-id": (1, "1"),
        "missing-document": (2, "b; c"),
        "text-differs": (1, "a (NUM DIA SÓ → EM UM DIA SÓ)"),
        "unknown-label": (2, "TEMPO LUA; X"),
    }


def test_run_that_shares_no_document_is_refused():
    with pytest.raises(UnusableInputError, match="None of its DOCIDs"):
        score({"a": "x"}, {"b": "x"})


@needs_shared
def test_built_in_taxonomy_is_the_official_one():
    assert read_taxonomy(Source.from_path(SHARED / "data/harem/harem.conf"), Notes()) == second_harem()


def test_latin_1_text_has_the_same_words_as_any_other():
    for code in range(1, 256):
        text = f"a{chr(code)}b é"
        assert words_between_cuts(text) == words_between_cuts(f"{text}…"), code
