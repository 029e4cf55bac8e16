import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.notes import Notes, UnusableInputError
from scoring.sources import Source
from scoring.terms import KIND
from tests.support.needs import SHARED, needs_shared
from tests.support.processes import JOUTE, clean_environment

RULES = ("exact", "lowercase", "loose")
term_lists = st.lists(st.from_regex(r"[aAéÉœß][aeé' -]{0,3}[bB]", fullmatch=True), min_size=1, max_size=12)


def score(run, *references, view="reference", **given_options):
    def source(terms):
        return Source("list.txt", "\n".join(terms).encode())

    options = KIND.values(given_options)
    reference = KIND.read_reference({"gold": list(map(source, references))}, options, Notes())
    candidates = KIND.read_run(source(run), options, Notes())
    return KIND.score(reference, candidates, KIND.views(reference), options)[view]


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


def test_majority_is_counted_under_each_rule_with_one_vote_each():
    annotators = (["ruche", "Miel", "cire", "Cire"], ["ruche", "miel"], ["reine"])
    assert [score(["ruche"], *annotators)[f"{rule}.reference"] for rule in RULES] == [1, 2, 2]
    assert score(["ruche"], *annotators, min_votes=1)["lowercase.reference"] == 4
    assert score(["reine"], *annotators, view="annotator-3")["exact.f1"] == 1


def test_half_the_votes_are_no_majority():
    assert score(["ruche"], ["ruche", "miel"], ["ruche", "cire"])["exact.reference"] == 1


@pytest.mark.parametrize(("options", "code"), [({"min_votes": 3}, "too-many-votes"), ({}, "empty-majority")])
def test_reference_that_can_hold_no_term_is_refused(options, code):
    with pytest.raises(UnusableInputError) as refusal:
        score(["ruche"], ["ruche"], ["miel"], **options)
    assert refusal.value.problems[0].code == code


@given(term_lists)
def test_list_scores_one_against_itself(terms):
    assert [score(terms, terms)[f"{rule}.f1"] for rule in RULES] == [1, 1, 1]


@given(term_lists, term_lists, st.randoms())
def test_order_and_repeats_change_nothing(run, reference, chance):
    assert score(chance.sample(run * 2, len(run) * 2), reference) == score(run, reference)


@needs_shared
def test_published_results_are_reproduced():
    command = [sys.executable, SHARED / "tools/check_cases.py", SHARED / "cases/term-lists.json"]
    done = subprocess.run(command, env=clean_environment(JOUTE=JOUTE), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
