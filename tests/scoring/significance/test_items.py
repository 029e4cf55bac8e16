import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import harem, terms
from scoring.notes import Notes
from scoring.significance.items import collapsed, f_from_sums, side_by_side
from scoring.significance.packing import pack, unpack
from scoring.terms.runs import Run
from tests.support import make
from tests.support.harem import collection, reference_files

GOLD = {
    "b": "<ALT>[Rio Douro/LOCAL FISICO] | Rio [Douro/LOCAL|PESSOA]</ALT> e [Ana/PESSOA INDIVIDUAL]",
    "a": "[Braga/LOCAL HUMANO] hoje",
    "c": "[Rui/PESSOA] e [Faro/LOCAL]",
}
RUN = {"a": "[Braga/LOCAL FISICO] [hoje/TEMPO]", "b": "Rio [Douro/LOCAL] e [Ana/PESSOA INDIVIDUAL]"}


def counted(kind, files, run, **given):
    """Checks on the way that the stored counts give every score that can rank."""
    options = kind.values(given)
    reference = kind.read_reference(files, options, Notes())
    arguments = (reference, run, kind.views(reference), options)
    items, metrics = kind.count_items(*arguments), kind.score(*arguments)
    packed = pack(items)
    for view, by_key in items.items():
        assert {measure.ranking_key for measure in kind.measures} <= by_key.keys()
        for key in by_key:
            score = metrics[view][key]
            assert f_from_sums(unpack(packed, view, key).sums) == pytest.approx(
                np.nan if score is None else score, nan_ok=True
            )
    return lambda key: unpack(packed, next(iter(items)), key)


def of_terms(gold, *lines):
    return counted(terms.KIND, make.reference(gold), Run.ordered(list(lines), None))


@pytest.mark.parametrize(("rules", "absent"), [("published", [0, 0, 0, 2]), ("release-2010", [0, 0, 0, 0])])
def test_harem_counts_each_gold_document_in_the_order_of_their_names(rules, absent):
    run = harem.KIND.read_run(collection(RUN), harem.KIND.values({}), Notes())
    items = counted(harem.KIND, reference_files(GOLD), run, rules=rules, scenario="total\nLOCAL\nVALOR")
    assert items("relaxed.identification.f").counts.tolist() == [[1, 2, 1, 1], [2, 2, 2, 2], absent]


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(["a", "A", "à", "b", "c", "d", "-"]), min_size=1, max_size=3), min_size=1))
def test_term_counts_add_up_to_the_scores_under_a_threshold(lines):
    run = Run.ordered(["\t".join(forms) for forms in lines], list(range(len(lines)))).at(1)
    counted(terms.KIND, make.reference("a\nb\nz", "a\nc\nz", "à\nb\ny"), run)


def test_a_line_is_one_item_and_so_is_a_missed_term():
    items = of_terms("hive\nhives\nwax", "hive\thives\tbox", "table")
    assert items("exact.form_f1").counts.tolist() == [[2, 3, 2, 2], [0, 1, 0, 0], [0, 0, 0, 1]]
    assert items("exact.f1").counts.tolist() == [[1, 1, 2, 2], [0, 1, 0, 0], [0, 0, 0, 1]]


def test_lines_of_two_runs_that_share_a_form_are_one_item():
    first = of_terms("a\nd\nz", "a\tb", "c\td", "x")("lowercase.form_f1")
    second = of_terms("a\nd\nz", "B\tc", "y")("lowercase.form_f1")
    assert sorted(side_by_side(first, second).tolist()) == [
        [0, 0, 0, 0, 0, 1, 0, 0],  # y
        [0, 0, 0, 1, 0, 0, 0, 1],  # z, which both miss
        [0, 1, 0, 0, 0, 0, 0, 0],  # x
        [2, 4, 2, 2, 0, 2, 0, 2],  # a, b, c and d
    ]


def test_a_long_list_is_three_kinds_of_item():
    rows, repeats = collapsed(of_terms("1\n2\nwax", *map(str, range(1000)))("loose.form_f1").counts)
    assert (rows.tolist(), repeats.tolist()) == ([[0, 1, 0, 0], [0, 0, 0, 1], [1, 1, 1, 1]], [998, 1, 2])
