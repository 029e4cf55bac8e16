import json

import pytest

from scoring.terms.analysis.agreement import agreement, disputed_terms
from scoring.terms.analysis.breakdowns import recall_by_label, scores_by_length
from scoring.terms.analysis.errors import compare, errors
from scoring.terms.analysis.near_misses import near_misses
from scoring.terms.analysis.ranked import ranked_measures, threshold_curve
from tests.scoring.terms.samples import reference_of, run_of, termostat
from tests.support.processes import joute

CLASS = (["ruche", "Miel", "cire", "écran"], ["ruche", "miel"], ["ruche", "miel", "reine"])
TABLE = termostat((9, "Ruche", "ruches"), (5, "table"), (5, "pain d’abeille"), (2, "miel"), (1, "ruche", "lampe"))
TERMS = ["ruche", "ruches", "pain d'abeille", "Miel", "Écran", "fumée"]


def analysed(analysis, terms, run, rule="lowercase", **options):
    reference = reference_of(terms)
    return analysis(reference, run_of(run, **options), reference.views[0], rule)


def test_agreement_is_the_f1_of_each_pair_under_the_rule():
    reference = reference_of(*CLASS)
    names, sizes, f1, mean = agreement(reference, "lowercase")
    assert (names, sizes) == (["A", "B", "C"], [4, 2, 3])
    assert f1 == [[1, 4 / 6, 4 / 7], [4 / 6, 1, 4 / 5], [4 / 7, 4 / 5, 1]]
    assert mean == pytest.approx((4 / 6 + 4 / 7 + 4 / 5) / 3)
    assert agreement(reference, "exact").f1[0][1] == 2 / 6


def test_disputed_terms_name_their_voters():
    assert disputed_terms(reference_of(*CLASS), "exact") == [
        ("miel", ("B", "C"), True),
        ("cire", ("A",), False),
        ("écran", ("A",), False),
        ("Miel", ("A",), False),
        ("reine", ("C",), False),
    ]


def test_curve_has_a_point_for_each_score_whatever_the_threshold():
    assert analysed(threshold_curve, TERMS, TABLE, threshold=9) == [
        (9, (1, 2, 1, 2, 6)),
        (5, (3, 4, 2, 3, 6)),
        (2, (4, 5, 3, 4, 6)),
        (1, (5, 6, 3, 4, 6)),
    ]


def test_ranked_measures_average_over_a_tie():
    reference = reference_of(TERMS)
    ranked = ranked_measures(reference, run_of(TABLE, threshold=9), reference.views[0], "lowercase", (1, 2, 5, 6))
    assert ranked.precision_at == [(1, 1), (2, 1.5 / 2), (5, 3 / 5)]
    # Two terms at rank 1, one at rank 2 or 3, one at rank 4, and two missed.
    assert ranked.average_precision == pytest.approx((2 + (2 / 2 + 2 / 3) / 2 + 3 / 4) / 6)


def test_list_without_scores_has_no_curve_and_no_ranked_measure():
    assert (analysed(threshold_curve, TERMS, "ruche"), analysed(ranked_measures, TERMS, "ruche")) == ([], None)


def test_errors_show_terms_as_each_side_wrote_them():
    correct, wrong, missed = analysed(errors, TERMS, TABLE, threshold=5)
    assert correct == [(("Ruche", "ruches"), 9, ("ruche", "ruches")), (("pain d’abeille",), 5, ("pain d'abeille",))]
    assert (wrong, missed) == ([(("table",), 5, ())], ["Écran", "fumée", "Miel"])


def test_errors_follow_the_view():
    reference = reference_of(*CLASS)
    missed = [errors(reference, run_of("ruche"), view, "lowercase").missed for view in reference.views]
    assert missed == [["miel"], ["cire", "écran", "Miel"], ["miel"], ["miel", "reine"]]


def test_near_misses_give_the_nearest_term_and_the_reason():
    terms = ["Ruche", "gelée royale", "essaim", "cadre de hausse", "cadre bâti", "cire", "miel"]
    run = ["ruche", "gelee-royale", "l’essaim", "cadre", "cire", "cirer", "table", "un très gros pot de miel"]
    assert [miss[:3] for miss in analysed(near_misses, terms, run, "exact")] == [
        ("ruche", "Ruche", "lowercase"),
        ("gelee-royale", "gelée royale", "loose"),
        ("l’essaim", "essaim", "longer"),
        ("cadre", "cadre bâti", "shorter"),
    ]
    assert [miss.form for miss in analysed(near_misses, terms, run, "loose")] == ["l’essaim", "cadre"]


def test_near_miss_prefers_a_term_that_was_missed():
    assert analysed(near_misses, ["cadre", "cire"], ["cadre", "cadre cire"]) == [("cadre cire", "cire", "longer", None)]


def test_scores_by_number_of_words():
    terms, run = ["ruche", "miel", "nid à couvain"], ["ruche", "lève-cadre", "cire", "a b c d e f"]
    assert analysed(scores_by_length, terms, run) == [
        (1, False, 3, 1, 2, 1 / 3, 1 / 2, pytest.approx(0.4)),
        (3, False, 0, 0, 1, None, 0, 0),
        (5, True, 1, 0, 0, 0, None, None),
    ]
    assert [row.words for row in analysed(scores_by_length, terms, run, "loose")] == [1, 2, 3, 5]


def test_recall_by_label_takes_the_label_that_most_annotators_gave():
    lists = (["ruche\tCommon", "miel\tCommon", "cire"], ["ruche\tSpecific", "couvain\tSpecific"], ["Ruche\tSpecific"])
    reference = reference_of(*lists, min_votes=1)
    rows = recall_by_label(reference, run_of(["ruche", "cire"]), reference.views[0], "lowercase")
    assert rows == [("Specific", 2, 1, 0.5), ("", 1, 1, 1), ("Common", 1, 0, 0)]
    assert analysed(recall_by_label, TERMS, "ruche") == []


def test_comparison_divides_the_reference_between_two_runs():
    reference = reference_of(TERMS)
    runs = run_of(TABLE, threshold=5), run_of(["miel", "ruche", "table"])
    expected = (["pain d'abeille", "ruches"], ["Miel"], ["ruche"], ["Écran", "fumée"])
    assert compare(reference, *runs, reference.views[0], "lowercase") == expected


def test_command_line_reports_ranked_measures_and_labels_and_follows_the_ranking(tmp_path):
    (tmp_path / "gold.tsv").write_text("ruche\tSpecific\nmiel\tCommon")
    (tmp_path / "table.txt").write_text(termostat((2.5, "ruche", "a", "b", "c"), (1, "miel")), encoding="latin-1")
    (tmp_path / "list.txt").write_text("ruche\nmiel\ntable")

    def report(words):
        return json.loads(joute(*f"score terms --gold gold.tsv --format json {words}".split(), cwd=tmp_path).stdout)

    assert report("table.txt --threshold 2,5")["tables"] == {
        "ranked": [{"label": "Average precision", "value": 1}],
        "labels": [
            {"label": "Common", "reference": 1, "found": 0, "recall": 0},
            {"label": "Specific", "reference": 1, "found": 1, "recall": 1},
        ],
    }
    assert report("table.txt list.txt")[0]["run"] == "list.txt"
    assert report("list.txt table.txt --ranking candidates")[0]["run"] == "table.txt"
