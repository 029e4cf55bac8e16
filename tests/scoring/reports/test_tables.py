import csv
import io
import math

import pytest

from scoring.kinds.contract import Metric
from scoring.reports.ranking import rank
from scoring.reports.tables import Column, Table, undefuse

COLUMNS = [Column("Name"), Column("F1", is_number=True, is_rate=True)]


def test_ties_share_a_rank_and_the_next_is_skipped():
    assert rank([0.3, 0.9, 0.1 + 0.2, 0.1], float, True) == [(1, 0.9), (2, 0.3), (2, 0.1 + 0.2), (4, 0.1)]


def test_only_finite_values_are_ranked():
    ranks = rank([math.inf, None, 2, math.nan, 1], lambda value: value, False)
    assert [place for place, _ in ranks] == [1, 2, None, None, None]
    assert [value for _, value in ranks[:2]] == [1, 2]


def test_csv_runs_no_formula_and_keeps_numbers():
    rows = list(csv.reader(io.StringIO(Table("", COLUMNS, [["=1+1", -0.25], [" @x", None]]).as_csv())))
    assert rows[1:] == [["'=1+1", "-0.25"], ["' @x", ""]]


def test_latex_escapes_text_and_shows_percentages():
    latex = Table("50% & more", COLUMNS, [[r"[a]_b \input{x}", 0.4549]]).as_latex()
    assert r"{[}a{]}\_b \textbackslash{}input\{x\} & 45.5 \\" in latex
    assert r"\caption{50\% \& more}" in latex


def test_latex_holds_nothing_that_pdflatex_stops_at_or_joins():
    latex = Table("", COLUMNS, [['e\u0301\u202f; a--b !` "\x0c\x1b\u202e−1', 1]]).as_latex()
    assert r"é\,; a-{}-b !\textasciigrave{} \textquotedbl{} \ensuremath{-}1 &" in latex


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("a;=1", "a;'=1"),
        ("a\n- b", "a\n'- b"),
        ('a\t"@b', "a\t'\"@b"),
        ("'=1;'+2", "''=1;''+2"),
        ("l'a; b-c", "l'a; b-c"),
    ],
)
def test_csv_runs_no_formula_under_another_separator_and_reads_back(text, written):
    [_, [cell, _]] = csv.reader(io.StringIO(Table("", COLUMNS, [[text, 1]]).as_csv()))
    assert (cell, undefuse(cell)) == (written, text)


def test_carriage_return_does_not_end_a_row():
    assert Table("", COLUMNS, [["a\rb", 1]]).as_csv() == 'Name,F1\n"a\nb",1\n'


def test_html_escapes_text():
    assert "<td>&lt;b&gt;</td>" in Table("", COLUMNS, [["<b>", 1]]).as_html()


@pytest.mark.parametrize(
    ("is_rate", "decimals", "shown"), [(False, 4, "0.8512"), (False, 1, "0.9"), (True, 2, "85.12")]
)
def test_a_metric_declares_its_decimals(is_rate, decimals, shown):
    assert Column.of(Metric("f", "F", is_rate, decimals=decimals), "F").shown(0.85123) == shown
