import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.terms import KIND
from scoring.terms.declaration import SOURCE_METRICS
from tests.scoring.terms.samples import reference_of, run_of, scores, source, termostat
from tests.support.needs import SHARED, needs_shared
from tests.support.processes import JOUTE, clean_environment

RULES = ("exact", "lowercase", "loose")
term_lists = st.lists(st.text("aAéÉœß' -", max_size=3).map("a{}B".format), min_size=1, max_size=8)


def score(run, reference, **options):
    return scores(reference_of(reference), run_of(run, **options))


def counts(metrics, rule="lowercase"):
    return [metrics[f"{rule}.{name}"] for name in ("candidates", "forms", "correct", "found", "reference")]


@pytest.mark.parametrize(
    ("candidate", "term", "matches"),
    [
        ("gelée  royale", "gelée\u00a0royale", (1, 1, 1)),
        ("gele\u0301e", "gelée", (1, 1, 1)),
        ("pain d’abeille", "pain d'abeille", (1, 1, 1)),
        ("pain dʼabeille", "pain d‘abeille", (1, 1, 1)),
        ("Ruche", "ruche", (0, 1, 1)),
        ("gelee", "GELÉE", (0, 0, 1)),
        ("Œuf", "oeuf", (0, 0, 1)),
        ("cæcum", "caecum", (0, 0, 1)),
        ("lève – cadres", "leve-cadres", (0, 0, 1)),
        ("ß-carotène", "ss-carotène", (0, 0, 0)),
        ("ruches", "ruche", (0, 0, 0)),
    ],
)
def test_matching_rules(candidate, term, matches):
    metrics = score([candidate], [term])
    assert tuple(metrics[f"{rule}.correct"] for rule in RULES) == matches


def test_repeated_form_counts_once_under_each_rule():
    metrics = score(["ruche", "ruche", "Ruche", "miel", "table"], ["ruche", "miel", "cire", "reine"])
    assert [metrics[f"exact.{name}"] for name in ("candidates", "correct", "precision", "recall")] == [4, 2, 0.5, 0.5]
    assert [metrics[f"lowercase.{name}"] for name in ("candidates", "precision")] == [3, 2 / 3]
    assert metrics["lowercase.f1"] == pytest.approx(4 / 7)


def test_nothing_correct_gives_f1_zero():
    assert score(["table"], ["ruche"])["exact.f1"] == 0


def test_zero_denominator_gives_no_rate():
    metrics = score(["––"], ["ruche"])
    assert (metrics["loose.candidates"], metrics["loose.precision"], metrics["loose.f1"]) == (0, None, 0)


def test_line_counts_once_for_precision_and_for_each_term_in_recall():
    table = termostat((9, "ruche", "ruches"), (8, "cadre", "cadres"), (7, "table"))
    metrics = score(table, ["ruche", "ruches", "cadre", "miel", "lemme"])
    assert counts(metrics) == [3, 5, 2, 3, 5]
    names = ("precision", "recall", "f1", "form_precision", "form_f1", "forms_per_line")
    expected = [2 / 3, 3 / 5, 12 / 19, 3 / 5, 3 / 5, 5 / 3]
    assert [metrics[f"lowercase.{name}"] for name in names] == pytest.approx(expected)


def test_repeated_form_belongs_to_the_line_with_the_higher_score():
    metrics = score(termostat((1, "ruche", "rucher"), (2, "Ruche"), (0, "rucher")), ["ruche"])
    assert counts(metrics, "exact") == [2, 3, 1, 1, 1]
    assert counts(metrics) == [2, 2, 1, 1, 1]
    assert counts(score(termostat((2, "ruche", "rucher"), (1, "Ruche")), ["ruche"])) == [1, 2, 1, 1, 1]


def test_tied_lines_go_by_their_sorted_forms():
    # [cire] comes before [cire, miel], which comes before [cire brute] and [miel].
    table = termostat((1, "miel"), (1, "miel", "cire"), (1, "cire brute"), (1, "cire"))
    assert counts(score(table, ["cire", "miel"])) == [3, 3, 2, 2, 2]
    assert counts(score(termostat((1, "miel"), (1, "miel", "cire")), ["cire", "miel"])) == [1, 2, 1, 2, 2]


@pytest.mark.parametrize(("threshold", "kept"), [(None, 4), (-1, 4), (0, 3), (7.27, 3), ("7,28", 1), (100, 0)])
def test_threshold_keeps_the_scores_that_reach_it(threshold, kept):
    table = termostat((7.27, "miel"), (-0.5, "table"), (20, "ruche"), (7.27, "cire"))
    assert score(table, ["ruche"], threshold=threshold)["exact.candidates"] == kept


def test_forms_on_one_line_gain_nothing_in_the_default_ranking():
    forms = ["ruche", "table", "chaise", "lampe"]
    apart, together = score(forms, ["ruche"]), score(termostat((1, *forms)), ["ruche"])
    default, by_candidate = (each.headline for each in (KIND, KIND.with_options({"ranking": "candidates"})))
    assert [each[default.key(default.ranked_by)] for each in (apart, together)] == [0.4, 0.4]
    assert [each[by_candidate.key(by_candidate.ranked_by)] for each in (apart, together)] == [0.4, 1]


def test_each_ranking_shows_precision_by_candidate_and_leaves_the_signature_alone():
    def columns(**options):
        return [metric.name for metric in KIND.with_options(options).headline.columns]

    assert columns(ranking="candidates") == ["f1", "precision", "recall", "candidates", "found", "forms_per_line"]
    assert columns() == ["form_f1", "form_precision", "recall", "candidates", "found", "precision"]
    assert KIND.headline.metrics[:6] == SOURCE_METRICS
    files = {"gold": [source("ruche")]}
    assert KIND.signature(files, {"ranking": "candidates"}) == KIND.signature(files, {})


@given(term_lists)
def test_list_scores_one_against_itself(terms):
    assert [score(terms, terms)[f"{rule}.f1"] for rule in RULES] == [1, 1, 1]


@given(term_lists, term_lists, st.randoms())
def test_order_and_repeats_change_nothing(run, reference, chance):
    assert score(chance.sample(run * 2, len(run) * 2), reference) == score(run, reference)


@needs_shared
def test_published_results_are_reproduced():
    cases = [SHARED / "cases" / name for name in ("term-lists.json", "termostat.json")]
    command = [sys.executable, SHARED / "tools/check_cases.py", *cases]
    done = subprocess.run(command, env=clean_environment(JOUTE=JOUTE), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
