import csv
import io
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.formats.workbook_parts import MOST_OTHER_ELEMENTS
from scoring.formats.workbooks import workbook_grid
from scoring.notes import Notes, UnusableInputError
from scoring.sources import Source
from tests.scoring.terms.samples import HEADINGS, places, reference_of, refusal, run_of, termostat
from tests.support.readers import workbook_parts, zipped
from tests.support.workbooks import workbook

TABLE = termostat((7.25, "gelée royale"), (1200.5, "ruche", "ruches"), (-3, "cire, brute"))
ROWS = [line.split("\t") for line in TABLE.split("\n")]
READ = [(1200.5, "ruche\truches"), (7.25, "gelée royale"), (-3, "cire, brute")]
OTHER = 'id,expression,weight\n1,"wax, refined",0.5\n2,hive|hives,2'


def read(content, **options):
    run = run_of(content, **options)
    return list(zip(run.scores, run.lines, strict=True)) if run.scores else run.lines


def told(content, **options):
    notes = Notes()
    run_of(content, notes, **options)
    return " ".join(fact.message() for fact in notes.facts), places(notes.warnings)


def problems(content, **options):
    return places(refusal(run_of, content, **options))


def saved(rows, **dialect):
    output = io.StringIO()
    csv.writer(output, **dialect).writerows(rows)
    return output.getvalue()


SAME_TABLE = {
    "Latin-1": TABLE.encode("latin-1"),
    "UTF-16": TABLE.encode("utf-16"),
    "a byte-order mark and CRLF": TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
    "decimal commas": TABLE.replace(".", ","),
    "grouped thousands": TABLE.replace(".", ",").replace("1200", "1\u202f200"),
    "both marks": TABLE.replace("1200", "1,200"),
    "English": TABLE.replace(
        "\t".join(HEADINGS), "Candidate (grouping variant)\tFrequency\tScore (Specificity)\tVariants\tPattern"
    ),
    "short names": TABLE.replace("\t".join(HEADINGS), "lemma\tfrequency\tspecificity\tvariants\tpattern"),
    "capitals without accents": TABLE.replace("Spécificité", "SPECIFICITE"),
    "another order": saved([row[::-1] for row in ROWS], delimiter="\t"),
    "bars": TABLE.replace("___", " | "),
    "semicolons between variants": TABLE.replace("___", ";"),
    "a French spreadsheet": saved(ROWS, delimiter=";").replace(".", ",") + ";;;;\r\n",
    "every cell quoted": saved(ROWS, quoting=csv.QUOTE_ALL),
    "a workbook": workbook(
        [HEADINGS, *([lemma, date(2020, 3, 1), float(score), *rest] for lemma, _, score, *rest in ROWS[1:])]
    ),
}


@pytest.mark.parametrize("variant", SAME_TABLE)
def test_termostat_table_reads_the_same_however_it_was_saved(variant):
    assert read(SAME_TABLE[variant]) == READ
    assert told(SAME_TABLE[variant])[1] == []


def test_facts_say_how_a_table_was_read():
    facts, _ = told(SAME_TABLE["Latin-1"], threshold=7.25)
    parts = ["Latin-1", "TermoStat", "Tabs", "“Variantes orthographiques”", "“Spécificité”", "“___”", "7.25: 2 of 3"]
    assert [part for part in parts if part not in facts] == []


def test_commas_divide_variants_as_a_last_resort_and_not_in_silence():
    table = termostat((1, "cire, brute"))
    assert (read(table), told(table)[1]) == ([(1, "cire\tbrute")], [("variant-separator", 2)])
    assert read(table, variant_separator="none") == [(1, "cire, brute")]


def test_options_override_what_was_recognised():
    assert read(TABLE, score_column="fréquence")[0][0] == 3
    assert read(TABLE, forms_column="5") == [(1200.5, "Nom"), (7.25, "Nom"), (-3, "Nom")]
    assert read(TABLE, variant_separator="comma")[2] == (-3, "cire\tbrute")
    assert read(termostat((1, "gelée")).encode("mac-roman"), encoding="mac-roman") == [(1, "gelée")]
    assert read("a,b;c\nd,e;f", forms_column="1", column_separator="comma") == ["a", "d"]
    assert read("a,b;c\nd,e;f", forms_column="1", column_separator="semicolon") == ["a,b", "d,e"]
    assert read("frequency, pattern\nhive", layout="list") == ["frequency, pattern", "hive"]


def test_table_without_variants_is_refused_until_a_column_is_named():
    table = saved([row[:3] for row in ROWS], delimiter="\t")
    assert problems(table) == [("no-variants", 1)]
    assert read(table, forms_column="1")[0] == (1200.5, "lemme")


def test_termsuite_variants_are_candidates_of_their_own():
    table = "#\ttype\tpattern\tpilot\tspec\n1\tT\tN N\tbrood box\t3,5\n1\tV[s]\tA N N\tdeep; brood box\t4,25"
    assert read(table) == [(4.25, "deep; brood box"), (3.5, "brood box")]


@pytest.mark.parametrize(("forms", "score"), [("Expression", "weight"), ("2", "3"), ("expression", "3")])
def test_other_table_is_read_by_its_named_columns(forms, score):
    assert read(OTHER, forms_column=forms, score_column=score) == [(2, "hive\thives"), (0.5, "wax, refined")]


def test_other_table_keeps_its_commas_and_says_so():
    table = OTHER.replace("|hives", "")
    assert read(table, forms_column="expression") == ["hive", "wax, refined"]
    assert told(table, forms_column="expression")[1] == [("variant-separator", 2)]


def test_table_headed_term_and_score_needs_no_option():
    assert read("Term;Score\nhive;2,5\nwax;3") == [(3, "wax"), (2.5, "hive")]


def test_table_without_headings_loses_no_row():
    assert read("hive\t2\nwax\t1", forms_column="1", score_column="2") == [(2, "hive"), (1, "wax")]
    assert told("hive\tnoun\nwax\tnoun", forms_column="1")[1] == [("no-headings", 1)]


def test_decoration_in_a_table_is_cleaned_or_refused():
    table = "term,score\n**hive**,2\nwax,1"
    assert (read(table), told(table)[1]) == ([(2, "hive"), (1, "wax")], [("decoration", 2)])
    assert problems(table, decoration="refuse") == [("decoration", 2)]


def test_lines_that_are_no_candidates_are_left_out_with_a_warning():
    table = f"Our corpus\n\n{TABLE}\n{termostat((5, ''), (4, '___'))}"
    assert read(table) == READ
    assert told(table)[1] == [("title-line", 1), ("heading", 7), ("no-form", 8), ("no-form", 9)]


def test_stray_quotes_between_tabs_swallow_nothing():
    assert read(termostat((3, '"ruche'), (2, "miel"), (1, 'cire"'))) == [(3, '"ruche'), (2, "miel"), (1, 'cire"')]


def test_parts_of_a_workbook_that_are_not_read_count_for_no_limit():
    pivot = {
        "xl/pivotCache/records.xml": f"<pivotCacheRecords>{'<r/>' * (MOST_OTHER_ELEMENTS + 1)}</pivotCacheRecords>"
    }
    book = zipped(workbook_parts('<row><c t="s"><v>0</v></c></row>', ["hive"]) | pivot)
    assert workbook_grid(Source("terms.xlsx", book), Notes()) == [(1, ["hive"])]


def test_workbook_of_one_column_is_a_plain_list_for_runs_and_references():
    book = workbook([["hive"], [], ["wax, refined"], [5]])
    assert read(book) == ["hive", "wax, refined", "5"]
    assert reference_of(book).majority["exact"] == {"hive", "wax, refined", "5"}


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        (termostat(), {}, [("empty", None)]),
        (
            termostat(("nan", "a"), ("", "b"), ("1e999", "c"), ("1_0", "d")),
            {},
            [("bad-score", line) for line in (2, 3, 4, 5)],
        ),
        (termostat((2.5, "a"), ("1,234", "b")), {}, [("bad-score", 3)]),
        (f"{TABLE}\nlemme\t3", {}, [("short-row", 5)]),
        (termostat((1, "x" * 1001)), {}, [("long-line", 2)]),
        ("term,score\nhive,2,5", {}, [("extra-cell", 2)]),
        ('term,score\nhive,2\n"wax,1\ncomb,3', {}, [("bad-quotes", 3)]),
        ("variants\tscore\tvariants\na\t1\tb", {}, [("repeated-column", 1)]),
        (OTHER, {"forms_column": "word"}, [("no-column", 1)]),
        (OTHER, {"forms_column": "4"}, [("no-column", 1)]),
        (OTHER, {"layout": "table"}, [("no-column", 1)]),
        (OTHER, {"forms_column": "3", "score_column": "weight"}, [("same-column", 1)]),
        (OTHER, {"forms_column": "2", "threshold": 1}, [("no-scores", None)]),
        ("hive\nwax", {"threshold": 0}, [("no-scores", None)]),
        (b"%PDF-1.7", {}, [("not-text", None)]),
        (workbook([["term", "score"], [date(2020, 3, 1), 2]]), {}, [("converted-cell", 2)]),
    ],
    ids=lambda value: value[0][0] if isinstance(value, list) else "",
)
def test_bad_table_is_refused_with_its_place_and_cause(content, options, expected):
    assert problems(content, **options) == expected


def test_threshold_above_every_score_is_pointed_out():
    assert told(TABLE, threshold=5000)[1] == [("nothing-kept", None)]


pieces = st.sampled_from(
    ["variants", "score", "term", "a", "1", "2,5", "___", " ", '"', "\t", "\t", ",", ";", "\n", "\n"]
)


@given(
    st.sampled_from(["", "variants\tscore\n", "term,score\n"]),
    st.lists(pieces, max_size=14).map("".join),
    st.sampled_from([None, "1", "2", "a"]),
    st.sampled_from(["auto", "table", "termostat", "termsuite", "tbx"]),
)
def test_any_table_gives_candidates_or_a_refusal(headings, rows, column, layout):
    with suppress(UnusableInputError):
        run = run_of(headings + rows, forms_column=column, layout=layout)
        assert run.lines
        assert all(form and form == form.strip() for line in run.lines for form in line.split("\t"))


def test_percentage_in_a_workbook_is_a_score_but_no_term():
    assert read(workbook([["term", "score"], ["hive", (0.5, "0%")]])) == [(0.5, "hive")]
    assert problems(workbook([["hive"], [(0.5, "0%")], [True], ["=A1"]])) == [
        ("converted-cell", line) for line in (2, 3, 4)
    ]
