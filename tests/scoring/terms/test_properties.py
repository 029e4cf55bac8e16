"""Random tables, with many ties and repeats, against slow computations that follow the definitions word for word."""

import unicodedata
from itertools import chain, groupby, permutations, product
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.terms.analysis.errors import errors
from scoring.terms.analysis.near_misses import near_misses
from scoring.terms.analysis.ranked import ranked_measures, threshold_curve
from scoring.terms.rules import RULES, normalised
from tests.scoring.terms.samples import reference_of, run_of, scores, termostat

forms = st.sampled_from(["cire", "Cire", "ciré", "cire brute", "cire-brute", "œuf", "oeuf", "miel", "l’eau", "l'eau"])
lines = st.tuples(st.integers(0, 2), st.lists(forms, min_size=1, max_size=3)).map(lambda line: (line[0], *line[1]))
tables = st.lists(lines, min_size=1, max_size=6)
references = st.lists(forms, min_size=1, max_size=5)
rules = st.sampled_from(RULES)
few = settings(max_examples=80)


def form_of(term, rule):
    form = " ".join(unicodedata.normalize("NFC", term).split()).translate(dict.fromkeys(map(ord, "’‘ʼ"), "'"))
    if rule != "loose":
        return form.lower() if rule == "lowercase" else form
    bare = "".join(each for each in unicodedata.normalize("NFD", form.lower()) if not unicodedata.combining(each))
    dashes = dict.fromkeys([ord("-"), *range(0x2010, 0x2016)], " ")
    return " ".join(bare.replace("œ", "oe").replace("æ", "ae").translate(dashes).split())


def candidates_of(table, terms, rule):
    """Each candidate's score, its number of forms, and the number of terms that it finds."""
    expected, seen, candidates = {form_of(term, rule) for term in terms}, set(), []
    for score, *written in sorted(
        table, key=lambda line: (-line[0], sorted({form_of(each, "exact") for each in line[1:]}))
    ):
        if own := {form_of(each, rule) for each in written} - seen:
            candidates.append((score, len(own), len(own & expected)))
        seen |= own
    return candidates, len(expected)


@given(st.lists(st.text(" \u00a0\u2003-–’aÉΣİǣß\u0301\u093e", max_size=6), min_size=1, max_size=4), rules)
def test_many_terms_at_once_are_normalised_as_each_alone(terms, rule):
    assert normalised(terms, rule) == [form_of(term, rule) for term in terms]


@few
@given(tables, references, rules)
def test_counts_follow_the_definition(table, terms, rule):
    candidates, size = candidates_of(table, terms, rule)
    _, sizes, found = zip(*candidates, strict=True)
    metrics = scores(reference_of(terms), run_of(termostat(*table)))
    counts = [metrics[f"{rule}.{name}"] for name in ("candidates", "forms", "correct", "found", "reference")]
    assert counts == [len(candidates), sum(sizes), sum(map(bool, found)), sum(found), size]


@few
@given(tables, references, rules, st.randoms())
def test_order_of_lines_and_of_forms_changes_nothing(table, terms, rule, chance):
    def shuffled(items):
        return chance.sample(items, len(items))

    def results(table, terms):
        reference, run = reference_of(terms), run_of(termostat(*table))
        analyses = (errors, near_misses, threshold_curve, ranked_measures)
        return scores(reference, run), [each(reference, run, reference.views[0], rule) for each in analyses]

    other = shuffled([(score, *shuffled(written)) for score, *written in table])
    assert results(other, shuffled(terms)) == results(table, terms)


@few
@given(tables, references, rules)
def test_curve_and_errors_equal_scoring_the_lines_that_each_threshold_keeps(table, terms, rule):
    reference, run = reference_of(terms), run_of(termostat(*table))
    curve = threshold_curve(reference, run, reference.views[0], rule)
    assert [point.threshold for point in curve] == sorted({line[0] for line in table}, reverse=True)
    for threshold, counts in curve:
        metrics = scores(reference, run.at(threshold))
        assert metrics == scores(reference, run_of(termostat(*(line for line in table if line[0] >= threshold))))
        assert {f"{rule}.{name}": value for name, value in counts.metrics().items()}.items() <= metrics.items()
        sizes = [counts.correct, counts.candidates - counts.correct, counts.reference - counts.found]
        assert list(map(len, errors(reference, run.at(threshold), reference.views[0], rule))) == sizes


@few
@given(tables, references, rules)
def test_ranked_measures_are_the_mean_over_every_order_of_the_ties(table, terms, rule):
    candidates, size = candidates_of(table, terms, rule)
    ties = [[found for *_, found in tie] for _, tie in groupby(candidates, key=lambda each: each[0])]
    orders = [list(chain(*order)) for order in product(*map(permutations, ties))]
    cutoffs = range(1, len(candidates) + 1)

    def precision(order, k):
        return sum(map(bool, order[:k])) / k

    reference = reference_of(terms)
    ranked = ranked_measures(reference, run_of(termostat(*table)), reference.views[0], rule, cutoffs)
    assert dict(ranked.precision_at) == pytest.approx({k: mean(precision(each, k) for each in orders) for k in cutoffs})
    averages = [sum(order[k - 1] * precision(order, k) for k in cutoffs) / size for order in orders]
    assert ranked.average_precision == pytest.approx(mean(averages))
