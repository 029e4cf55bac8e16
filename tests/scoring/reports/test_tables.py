import csv
import io
import math

import pytest

from scoring.kinds.contract import Metric
from scoring.notes import Note
from scoring.reports.ranking import rank
from scoring.reports.tables import Column, Table, show, show_probability, undefuse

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
        ("#N/A", "'#N/A"),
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


def test_halves_are_rounded_up_as_by_hand():
    for whole in (16, 80, 400, 2000):
        for part in range(whole + 1):
            tenths = (2000 * part + whole) // (2 * whole)
            assert show(part / whole, is_rate=True) == f"{tenths // 10}.{tenths % 10}"
    assert [show(-0.125, False, 2), show(-0.001, False, 2), show_probability(0.0625)] == ["-0.13", "0.00", "0.063"]


@pytest.mark.parametrize("template", ["50% of %(what)s, 5%", "50%% of %(what)s, 5%%", "50% of all, 5%"])
def test_percent_sign_in_a_message_is_text(template):
    assert Note("code", template, {"what": "all"} if "what" in template else {}).message() == "50% of all, 5%"


@pytest.mark.parametrize(
    ("character", "stand_in"), [("ễ", r"\~{\^{e}}"), ("ʼ", "'"), ("″", "''"), ("\u2007", " "), ("語", "{[}U+8A9E{]}")]
)
def test_latex_keeps_a_rare_character_and_gives_pdflatex_a_stand_in(character, stand_in):
    latex = Table("", COLUMNS, [[f"a{character}", 1]]).as_latex()
    assert f"a{character} & " in latex
    assert rf"\gdef\csname u8:\detokenize{{{character}}}\endcsname{{{stand_in}}}\fi" in latex
