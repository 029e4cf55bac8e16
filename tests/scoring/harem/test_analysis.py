"""Findings, their tables, and the document viewer."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.harem import KIND
from scoring.harem.aligner import align
from scoring.harem.analysis import ABSENT, LISTS, UNCLASSIFIED, Analysis
from scoring.harem.summary import total
from scoring.harem.viewer import mark_up
from scoring.notes import Notes
from tests.support.harem import collection, reference_files, score

GOLD = "<P>[Ana/PESSOA POVO] viu [Vila Real/LOCAL] e [Faro/LOCAL].</P><P>[Rui/PESSOA] e [Eva/PESSOA] em Beja</P>"
RUN = "[Ana/PESSOA POVO] viu [Vila/LOCAL] Real e [Faro/OBRA]. [Rui] e Eva em [Beja/LOCAL]"
ALT = "<ALT>[Museu de Braga/LOCAL] | [Museu/OBRA] de [Braga/LOCAL]</ALT>"


def analyse(gold, run, **given):
    options = KIND.values(given)
    reference = KIND.read_reference(reference_files(gold), options, Notes())
    alignments = align(reference.gold, KIND.read_run(collection(run), options, Notes()))
    return Analysis.of(alignments, reference.evaluator(reference.scenarios[0], options))


def view(gold, run):
    [document] = analyse(gold, run).documents
    return mark_up(*document)


def text_of(passages, mark=None):
    return "".join(piece.text for each in passages for piece in each.pieces if not mark or getattr(piece, mark))


def test_lists():
    findings = analyse(GOLD, RUN).findings
    assert {name: [each.entity.text for each in filter(belongs, findings)] for name, belongs in LISTS.items()} == {
        "boundaries": ["Vila"],
        "missing": ["Vila Real", "Eva"],
        "spurious": ["Vila", "Beja"],
        "labels": ["Faro", "Rui"],
        "all": ["Ana", "Vila Real", "Faro", "Rui", "Eva", "Vila", "Beja"],
    }


@pytest.mark.parametrize(
    ("run", "is_by_excess", "value"),
    [("[Vila] Real hoje", False, 1 / 2 / 2), ("[Vila Real hoje]", True, 2 / 3 / 2), ("Vila [Real hoje]", True, 1 / 6)],
)
def test_boundary_error_has_its_partial_value_on_both_sides(run, is_by_excess, value):
    missing, spurious = analyse("[Vila Real] hoje", run).findings
    assert missing.near == (spurious.entity, (is_by_excess, pytest.approx(value)))
    assert spurious.near == (missing.entity, missing.near[1])


def test_a_score_is_explained_value_by_value():
    [finding] = analyse("[Faro/LOCAL HUMANO]", "[Faro/LOCAL FISICO ILHA]").findings
    assert finding.earnings == pytest.approx({("LOCAL",): 0.9, ("LOCAL", "FISICO"): -0.5 / 4})
    assert (finding.identification_score, finding.not_given) == (pytest.approx(1), [("LOCAL", "HUMANO")])


def test_scores_by_label():
    counts = {
        label: [figures[name] for name in ("gold", "correct", "spurious")]
        for label, figures in analyse(GOLD, RUN).by_label().items()
    }
    assert counts == {
        ("LOCAL",): [2, 0, 2],
        ("OBRA",): [0, 0, 1],
        ("PESSOA",): [3, 1, 0],
        ("PESSOA", "POVO"): [1, 1, 0],
    }


def test_confusions():
    assert analyse(GOLD, RUN).confusions() == {
        ("PESSOA", "PESSOA"): 1,
        ("PESSOA", UNCLASSIFIED): 1,
        ("PESSOA", ABSENT): 1,
        ("LOCAL", "OBRA"): 1,
        ("LOCAL", ABSENT): 1,
        (ABSENT, "LOCAL"): 2,
    }
    vague = analyse("[Faro/LOCAL|OBRA] [Beja/LOCAL|OBRA]", "[Faro/OBRA] [Beja/COISA]")
    assert vague.confusions() == {("OBRA", "OBRA"): 1, ("LOCAL", "COISA"): 1 / 2, ("OBRA", "COISA"): 1 / 2}


def test_viewer_marks_both_sides_in_the_golds_text():
    paragraphs, elsewhere = view(GOLD, f"{RUN} [Tejo]")
    assert list(map(text_of, paragraphs)) == ["Ana viu Vila Real e Faro.", "Rui e Eva em Beja"]
    marked = [[each] for paragraph in paragraphs for each in paragraph if each.findings]
    assert [(text_of(each, "in_gold"), text_of(each, "in_run"), each[0].verdict) for each in marked] == [
        ("Ana", "Ana", "right"),
        ("Vila Real", "Vila", "boundaries"),
        ("Faro", "Faro", "labels"),
        ("Rui", "Rui", "labels"),
        ("Eva", "", "missing"),
        ("", "Beja", "spurious"),
    ]
    assert [each.entity.text for each in elsewhere] == ["Tejo"]


def test_viewer_shows_an_alt_once_and_judges_it_by_its_best_alternative():
    [paragraph] = view(f"O {ALT}.", "O [Museu/OBRA] de [Braga/LOCAL].").paragraphs
    [passage] = [each for each in paragraph if each.findings]
    assert (text_of(paragraph), passage.verdict) == ("O Museu de Braga.", "right")
    assert passage.caption == "OBRA · LOCAL"
    assert [(each.weight, each.counts_when_relaxed) for each in passage.findings] == [(0.5, False), *[(0.5, True)] * 2]


def test_viewer_marks_what_is_omitted_and_no_more():
    [paragraph] = view("Vi <OMITIDO>a bela Beja</OMITIDO> e [Faro]", "Vi a bela [Beja e Faro]").paragraphs
    assert text_of(paragraph, "is_omitted") == "a bela Beja"


WORDS = st.lists(st.sampled_from(["Faro", "de", "Beja", "7"]), min_size=1, max_size=2).map(" ".join)
ENTITIES = st.builds("[{}/{}]".format, WORDS, st.sampled_from(["", "LOCAL HUMANO", "PESSOA|LOCAL", "TEMPO"]))
STRETCHES = st.lists(WORDS | ENTITIES, max_size=2).map(" ".join)
MARKED = st.builds("<ALT>{} | {}</ALT>".format, STRETCHES, STRETCHES) | STRETCHES.map("<OMITIDO>{}</OMITIDO>".format)
TEXTS = st.lists(STRETCHES | MARKED, max_size=4).map(" ".join)


@given(TEXTS, TEXTS, st.sampled_from(["*", "LOCAL:TEMPO"]), st.sampled_from(["published", "release-2010"]))
def test_findings_add_up_to_the_scores_and_are_each_shown_once(gold, run, scenario, rules):
    [document] = analyse(gold, run, scenario=scenario, rules=rules).documents
    metrics = score(gold, run, scenario=scenario, rules=rules)
    relaxed = total(each.sums for each in document.findings if each.counts_when_relaxed)
    for mode, sums in (("strict", document.sums), ("relaxed", relaxed)):
        for task, figures in (("identification", sums.identification()), ("classification", sums.classification())):
            assert figures == pytest.approx({name: metrics[f"{mode}.{task}.{name}"] for name in figures})

    paragraphs, elsewhere = mark_up(*document)
    shown = [finding for paragraph in paragraphs for each in paragraph for finding in each.findings]
    assert sorted(each.number for each in shown + elsewhere) == [each.number for each in document.findings]
    assert "".join(map(text_of, paragraphs)).split() == "".join(document.gold.segments).split()
