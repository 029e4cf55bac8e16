import csv
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.harem import KIND
from scoring.harem.aligner import align
from scoring.notes import Notes
from scoring.sources import Source
from tests.support.harem import score
from tests.support.needs import SHARED, needs_shared
from tests.support.processes import JOUTE, clean_environment

ALT = "<ALT>[Museu de Braga/LOCAL] | [Museu/OBRA] de [Braga/LOCAL]</ALT>"


def identified(gold, run, mode="strict", **options):
    metrics = score(gold, run, **options)
    return tuple(metrics[f"{mode}.identification.{name}"] for name in ("gold", "correct", "spurious"))


@pytest.mark.parametrize(
    ("gold", "run", "counts"),
    [
        ("[Rua D. João-II], 12", "[ rua D João II ] 1 2", (1, 1, 0)),  # spacing, punctuation and case
        ("[1º] [2ª]", "[1] º [2ª]", (2, 1, 1)),  # ordinal signs are letters
        ("“[Évora]” [Ōsaka 2]", "[ÉVORA] [ōsaka2]", (2, 2, 0)),  # beyond Latin-1 too
        ("[Luso]descendente", "[Lusodescendente]", (1, 0, 1)),  # a tag ends a word
        ("Tejo de [Foz do Tejo]", "[Tejo de Foz] do Tejo", (1, 0, 1)),  # as many words, but not the gold's
        ("<OMITIDO>[Como]</OMITIDO> [Faro]", "[Como] Faro", (1, 0, 0)),
        ("<OMITIDO>Beja</OMITIDO> [Faro]", "[Beja Faro]", (1, 0, 1)),  # it also overlaps an entity that is scored
        ("[1999]", "[1 9 9 9]", (1, 1, 0)),  # each digit is a word
        ("[Porto] e Porto", "Porto e [Porto]", (1, 0, 1)),  # another occurrence
        ("[Vila Real]", "[Vila] [Real]", (1, 0, 2)),  # no credit for a part
        ("[de Faro] de", "de [Faro de]", (1, 1, 0)),  # a match is on words, not on their places
        ("[Como] vai", "[Como] vai", (1, 1, 0)),  # a function word anchors where there is nothing else
        ("<OMITIDO>em [Beja]</OMITIDO> [Faro]", "em [Beja] [Faro]", (1, 1, 0)),
        ("<OMITIDO>em Beja</OMITIDO> [Faro]", "[em] Beja Faro", (1, 0, 1)),
        ("Beja [Faro]", "<OMITIDO>[Beja] [Faro]</OMITIDO>", (1, 1, 1)),  # it means nothing in a run
        ("[Beja] Faro", "<ALT>[Beja Faro] | [Beja] Faro | [Beja] Faro</ALT>", (1, 1, 1)),
        (f"{ALT} e [Braga]", "Museu de Braga e [Braga]", (2.5, 1, 0)),  # an ALT's text counts once
    ],
)
def test_alignment(gold, run, counts):
    assert identified(gold, run) == counts


def test_strict_alt_shares_its_weight_and_relaxed_keeps_the_best_alternative():
    assert identified(ALT, "[Museu/OBRA] de Braga") == (1 / 2 + 2 / 2, 1 / 2, 0)
    assert identified(ALT, "[Museu/OBRA] de Braga", "relaxed") == (2, 1, 0)
    assert identified(ALT, "Museu [de Braga]") == (1.5, 0, 1)
    # With nothing found the smaller alternative hurts least, and what met the ALT is forgiven.
    assert identified(ALT, "Museu [de Braga]", "relaxed") == (1, 0, 0)
    assert identified(ALT, "Museu [de Braga]", "relaxed", rules="release-2010") == (2, 0, 0)


def test_alternatives_that_the_veil_empties_or_makes_alike_do_not_count():
    assert identified(ALT, "[Museu/OBRA] de Braga", scenario="OBRA") == (1, 1, 0)
    twins = "<ALT>[Braga/LOCAL] | [Braga/ORGANIZACAO]</ALT>"
    assert identified(twins, "[Braga/LOCAL]") == (1, 1, 0)
    assert score(twins, "[Braga/LOCAL]")["strict.classification.gold_max"] == pytest.approx(1 + 0.9 + 0.9)


@pytest.mark.parametrize(
    ("gold", "run", "options", "worth"),
    [
        ("PESSOA INDIVIDUAL", "PESSOA INDIVIDUAL", {}, 1 + (1 - 1 / 10) + 0.5 * (1 - 1 / 8)),
        ("ORGANIZACAO ADMINISTRACAO", "ORGANIZACAO INSTITUICAO", {}, 1 + 0.9 - 0.5 / 4),
        ("ORGANIZACAO ADMINISTRACAO", "ORGANIZACAO INSTITUICAO", {"rules": "release-2010"}, 1 + 0.9),
        ("LOCAL HUMANO RUA", "LOCAL HUMANO PAIS", {}, 1 + 0.9 + 0.5 * (1 - 1 / 4) - 0.25 / 6),
        ("LOCAL HUMANO RUA", "PESSOA POVO", {}, 1 - 1 / 10),  # no type is counted under a wrong category
        ("LOCAL|PESSOA HUMANO|POVO", "PESSOA|OBRA|COISA POVO||", {}, 1 + 0.9 + 0.4375 - 2 / 10),
        ("LOCAL HUMANO", "LOCAL MARTE", {}, 1 + 0.9),  # cut at what is unknown
        ("LOCAL HUMANO", "local Humano", {}, 1 + 0.9 + 0.5 * (1 - 1 / 4)),
        ("LOCAL HUMANO", "LOCAL|LOCAL HUMANO|HUMANO", {}, 1 + 0.9 + 0.5 * (1 - 1 / 4)),  # a value counts once
        ("LOCAL HUMANO", "MARTE", {}, 1),
        ("LOCAL HUMANO", "", {}, 1),
        ("LOCAL HUMANO RUA", "LOCAL FISICO", {"scenario": "local:pessoa"}, 1 + (1 - 1 / 2)),
        ("LOCAL HUMANO RUA", "LOCAL HUMANO RUA", {"scenario": "LOCAL(HUMANO{RUA,PAIS})"}, 1 + 0 + 0 + 0.25 / 2),
        ("LOCAL HUMANO", "LOCAL HUMANO", {"weights": "2;3;4;0"}, 2 + 3 * 0.9 + 4 * 0.75),
        ("A B", "A B", {"conf": "# mine\nC:A\nT:B\nX:y"}, 1 + 1 / 2 + 0.5 / 2),  # OUTRO is added at each level
    ],
)
def test_worth_of_a_pair(gold, run, options, worth):
    assert score(f"[x/{gold}]", f"[x/{run}]", **options)["strict.classification.score"] == pytest.approx(worth)


@pytest.mark.parametrize(
    ("gold", "run", "options", "counts"),
    [
        ("LOCAL FISICO", "LOCAL HUMANO", {"scenario": "LOCAL(HUMANO)"}, (0, 0, 1)),
        ("LOCAL", "LOCAL FISICO", {"scenario": "LOCAL(HUMANO)"}, (1, 0, 0)),  # a label that stops above passes
        ("", "LOCAL", {"scenario": "LOCAL"}, (0, 0, 1)),
        ("", "LOCAL", {"scenario": "LOCAL", "rules": "release-2010"}, (1, 1, 0)),
        ("LOCAL", "", {"scenario": "LOCAL"}, (1, 1, 0)),
        ("LOCAL", "", {"scenario": "LOCAL", "system_scenario": "PESSOA"}, (1, 0, 0)),
        ("LOCAL", "", {"scenario": "LOCAL(HUMANO)", "system_scenario": "LOCAL(FISICO)"}, (1, 0, 0)),
        ("LOCAL", "LOCAL", {"scenario": "LOCAL", "system_scenario": "PESSOA"}, (1, 1, 0)),
    ],
)
def test_veil(gold, run, options, counts):
    assert identified(f"[x/{gold}]", f"[x/{run}]", **options) == counts


def test_the_programs_of_2010_forgive_missing_documents_and_repeated_ids():
    gold, run = {"a": "x y [z]", "b": "[z]"}, {"a": '<EM ID="1">x</EM> <EM ID="1">y</EM> [z]', "unscored": "[z]"}
    assert (identified(gold, run), identified(gold, run, rules="release-2010")) == ((2, 1, 2), (1, 1, 1))


@pytest.mark.parametrize(("second", "spurious"), [("Faro", 0), ("Faro e", 1)])
def test_the_programs_of_2010_clear_a_spurious_entity_that_has_the_text_of_one_in_its_alt(second, spurious):
    gold = "<ALT>[Beja Faro] | Beja [Faro]</ALT> e"
    assert identified(gold, f"Beja [{second}]", rules="release-2010")[2] == spurious


def test_run_entities_that_match_one_gold_entity_count_as_one_with_all_their_labels():
    metrics = score("[Faro/LOCAL]", "<ALT>[Faro/LOCAL] | [Faro/PESSOA]</ALT>")
    assert metrics["strict.identification.system"] == 1
    sums = [metrics[f"strict.classification.{name}"] for name in ("score", "system_max")]
    assert sums == pytest.approx([1 + 0.9 - 0.1, 1 + 0.9 + 0.9])


def test_relaxed_alt_forgives_nothing_once_the_veil_has_emptied_it():
    assert identified(ALT, "Museu [de Braga/PESSOA]", "relaxed", scenario="PESSOA") == (0, 0, 1)


def test_rates_come_from_the_weighted_sums():
    metrics = score("[Faro/LOCAL] [Ana/PESSOA] [Rui/PESSOA] e Beja", "[Faro/OBRA] Ana Rui e [Beja]")
    found = [metrics[f"strict.identification.{name}"] for name in ("f", "overgeneration", "undergeneration")]
    assert found == pytest.approx([2 * 1 / (2 + 3), 1 / 2, 2 / 3])
    classified = [metrics[f"strict.classification.{name}"] for name in ("precision", "recall")]
    assert classified == pytest.approx([(1 - 0.1) / (1.9 + 1), (1 - 0.1) / (3 * 1.9)])


def test_rates_with_nothing_to_divide_by():
    metrics = score("[x/LOCAL]", "x")
    assert [metrics[f"strict.classification.{name}"] for name in ("precision", "recall", "f")] == [None, 0, 0]


WORDS = st.lists(st.sampled_from(["Faro", "de", "Beja", "São", "7"]), min_size=1, max_size=3).map(" ".join)
LABELS = st.sampled_from(["", "LOCAL HUMANO RUA", "PESSOA|LOCAL POVO|", "TEMPO"])
TEXTS = st.lists(WORDS | st.builds("[{}/{}]".format, WORDS, LABELS), max_size=6).map(" , ".join)


@given(TEXTS, st.sampled_from(["*", "LOCAL:TEMPO"]))
def test_gold_scores_1_against_itself(text, scenario):
    gold = f"{ALT} {text}"
    metrics = score(gold, gold, scenario=scenario, system_scenario="OBRA")
    assert [value for name, value in metrics.items() if name.endswith(".f")] == pytest.approx([1] * 4)


@settings(max_examples=40)
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=2, max_size=3))
def test_order_of_documents_does_not_matter(pairs):
    gold, run = ({str(number): pair[side] for number, pair in enumerate(pairs)} for side in (0, 1))
    assert score(gold, run) == pytest.approx(score(dict(reversed(gold.items())), run))
    assert score(gold, run) == score(gold, dict(reversed(run.items())))


@needs_shared
def test_the_official_programs_figures_are_reproduced(tmp_path):
    command = [SHARED / "tools/check_cases.py", SHARED / "cases/harem.json"]
    environment = clean_environment(JOUTE=JOUTE, PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=tmp_path)
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@needs_shared
def test_they_are_reproduced_for_each_document():
    folder, options = SHARED / "data/harem", KIND.values({})
    files = {
        "gold": [Source.from_path(folder / "CDSegundoHAREMReRelEM.xml")],
        "conf": [Source.from_path(folder / "harem.conf")],
    }
    reference = KIND.read_reference(files, options, Notes())
    run = KIND.read_run(Source.from_path(folder / "made-vague.xml"), options, Notes())
    evaluator = reference.evaluator(reference.scenarios[0], options)
    judgements = {each.alignment.gold.id: each for each in evaluator.judge(align(reference.gold, run))}
    rows = list(
        csv.DictReader((SHARED / "cases/harem-made-vague-by-document.tsv").read_text().splitlines(), delimiter="\t")
    )
    assert len(rows) == 129
    for row in rows:
        name = row.pop("document")
        sums = evaluator.tally([judgements[name]]).strict
        assert sums._asdict() == pytest.approx({key: float(value) for key, value in row.items()}, abs=1e-4), name
