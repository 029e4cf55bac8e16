"""Every metric against scikit-learn and SciPy, and its statistics against the metric."""

import warnings
from functools import partial

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as sk

import joute
from scoring.kinds.registry import find_kind
from scoring.notes import Notes
from scoring.significance.bootstrap import difference_intervals, intervals
from scoring.significance.packing import pack, unpack
from scoring.significance.randomisation import p_values

few = settings(max_examples=40)
quietly = pytest.mark.filterwarnings("ignore::UserWarning")


def pairs(gold, run, least=1):
    return st.lists(st.tuples(gold, run), min_size=least, max_size=25).map(lambda rows: list(zip(*rows, strict=True)))


def counted(name, gold, run, **given):
    """Return the run's statistics as a worker reads them back, and the kind's formula."""
    kind, notes = find_kind(name), Notes()
    options = kind.values(given)
    reference = kind.read_reference({"gold": [kind.source_of(gold, "gold")]}, options, notes)
    items = kind.count_items(reference, kind.read_run(kind.source_of(run, "run"), options, notes), [], options)
    packed = pack(items)
    return {key: unpack(packed, "gold", key) for key in items["gold"]}, kind.metric_from_sums


def assert_scores(name, gold, run, expected, **options):
    assert joute.score(name, gold, run, **options).metrics == pytest.approx(expected, abs=1e-9)
    items, formula = counted(name, gold, run, **options)
    from_sums = {key: float(formula(key, each.sums[:, None])[0]) for key, each in items.items()}
    rankable = {key: np.nan if value is None else value for key, value in expected.items() if key != "overall.items"}
    assert from_sums == pytest.approx(rankable, abs=1e-9, nan_ok=True)


@few
@quietly
@given(
    pairs(st.sampled_from("abc"), st.sampled_from(["a", "b", "c", "x", "y", ""])), st.sampled_from(["", "a", "a,c,z"])
)
def test_labels_are_scored_as_scikit_learn_does(sides, classes):
    gold, run = sides
    assume(set(gold) & set(run) and (not classes or "a" in gold))
    same = {"labels": classes.split(",") if classes else sorted(set(gold)), "zero_division": 0}
    expected = {
        "items": len(gold),
        "accuracy": sk.accuracy_score(gold, run),
        "mcc": sk.matthews_corrcoef(gold, run),
        "macro_precision": sk.precision_score(gold, run, average="macro", **same),
        "macro_recall": sk.recall_score(gold, run, average="macro", **same),
        **{f"{each}_f1": sk.f1_score(gold, run, average=each, **same) for each in ("macro", "weighted", "micro")},
    }
    expected = {f"overall.{name}": value for name, value in expected.items()}
    assert_scores("labels", gold, run, expected, classes=classes, missing="empty")


@few
@given(pairs(st.sets(st.sampled_from("abcd")), st.sets(st.sampled_from("abcx"))))
def test_sets_are_scored_as_scikit_learn_does(sides):
    gold, run = sides
    assume(any(gold))
    expected, given = (np.array([[name in each for name in "abcdx"] for each in side]) for side in sides)
    micro = sk.precision_recall_fscore_support(expected, given, average="micro", zero_division=0)
    types = sk.precision_recall_fscore_support(expected.any(0), given.any(0), average="binary", zero_division=0)
    used = np.flatnonzero(expected.any(0))
    figures = {
        "items.macro_f1": sk.f1_score(expected, given, labels=used, average="macro", zero_division=0),
        "items.exact_match": sk.accuracy_score(expected, given),
        "items.jaccard": sk.jaccard_score(expected, given, average="samples", zero_division=1),
    }
    for prefix, (precision, recall, f1, _) in (("items.micro_", micro), ("types.", types)):
        figures |= {f"{prefix}precision": precision if any(run) else None, f"{prefix}recall": recall, f"{prefix}f1": f1}
    assert_scores("sets", gold, run, figures)


@few
@given(pairs(*[st.tuples(st.integers(0, 4), st.integers(-500, 500).map(lambda each: 1000 + each / 8))] * 2, least=2))
def test_numbers_are_scored_as_scipy_does(sides):
    gold, run = map(np.array, sides)
    with warnings.catch_warnings(action="ignore"):  # about constants
        pearson, spearman = (
            np.mean([correlation(gold[:, at], run[:, at]).statistic for at in (0, 1)])
            for correlation in (stats.pearsonr, stats.spearmanr)
        )
    expected = {
        "overall.pearson": None if np.isnan(pearson) else pearson,
        "overall.spearman": None if np.isnan(spearman) else spearman,
        "overall.rmse": sk.root_mean_squared_error(gold, run),
        "overall.mae": sk.mean_absolute_error(gold, run),
    }
    assert_scores("numbers", *([{"a": a, "b": b} for a, b in side] for side in sides), expected)


def macro_f1(gold, run, axis):
    scores = [
        2 * ((gold == at) & (run == at)).sum(axis) / ((gold == at).sum(axis) + (run == at).sum(axis)) for at in range(3)
    ]
    return np.mean(scores, axis=0)


def spearman(gold, run, axis):
    return stats.pearsonr(stats.rankdata(gold, axis=axis), stats.rankdata(run, axis=axis), axis=axis).statistic


@pytest.mark.parametrize(
    ("name", "key", "metric"), [("labels", "overall.macro_f1", macro_f1), ("numbers", "overall.spearman", spearman)]
)
def test_interval_is_that_of_resampling_the_items_themselves(name, key, metric):
    random = np.random.default_rng(1)
    gold = random.integers(3, size=200)
    run = np.where(random.random(200) < 0.7, gold, random.integers(3, size=200))
    items, formula = counted(name, gold, run)
    expected = stats.bootstrap((gold, run), metric, n_resamples=4000, paired=True, method="percentile", random_state=1)
    [found] = intervals([items[key]], [partial(formula, key)], 4000)
    assert found == pytest.approx(tuple(expected.confidence_interval), abs=0.008)


def test_grouped_items_give_the_exact_test_whichever_run_comes_first():
    gold, first, second = ([int(each) for each in text] for text in ("012012012012", "012012012010", "011002112200"))
    key = "overall.macro_f1"
    (one, formula), (other, _) = counted("labels", gold, first), counted("labels", gold, second)
    runs, formula = [one[key], other[key]], partial(formula, key)

    def gap(first, second, axis):
        return macro_f1(np.array(gold), first, axis) - macro_f1(np.array(gold), second, axis)

    exact = stats.permutation_test((first, second), gap, permutation_type="samples").pvalue
    assert p_values(runs, formula, 10_000) == p_values(runs[::-1], formula, 10_000) == [pytest.approx(exact, abs=0.015)]
    [forth], [back] = difference_intervals(runs, formula, 500), difference_intervals(runs[::-1], formula, 500)
    assert forth == pytest.approx((-back.high, -back.low))


def test_rare_members_leave_the_score_inside_its_interval():
    gold = [[f"term {at}"] for at in range(60)]
    compared = joute.compare("sets", gold, {"a": gold[:45] + [[]] * 15, "b": gold}, ranking="macro_f1", resamples=300)
    best, other = compared.runs
    assert (best["low"], other["score"]) == (1, 0.75)
    assert other["low"] < 0.75 < other["high"]


def test_correlation_is_tested_whatever_each_runs_scale():
    random = np.random.default_rng(2)
    gold = random.normal(size=80)
    good, poor = gold + random.normal(size=80) / 3, gold + random.normal(size=80)
    p = [
        joute.compare("numbers", gold, {"a": good, "b": run}, resamples=300).pairs[0]["p"]
        for run in (poor, 100 * poor + 7)
    ]
    assert p[0] == p[1] < 0.05
