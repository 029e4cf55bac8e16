"""Lists and tables that come with no options, and with few or no known headings."""

import pytest

from scoring.notes import Notes
from scoring.terms.analysis.errors import errors
from scoring.terms.analysis.ranked import ranked_measures, threshold_curve
from tests.scoring.terms.samples import places, reference_of, refusal, run_of, termostat
from tests.scoring.terms.test_tables import read, told
from tests.support.workbooks import workbook

SCORED = [
    "9\thive\n4\twax\n2\t10 frame box",
    "hive;9,0\nwax;4,0\n10 frame box;2,0",
    "```csv\nterm,score\nhive,9\nwax,4\n10 frame box,2\n```",
    "```\nhive,9\nwax,4\n10 frame box,2\n```",
    "1,hive,9\n2,wax,4\n3,10 frame box,2",
    "keyword\tscore\nhive\t9\nwax\t4\n10 frame box\t2",
    "Candidato,Pontuação\nhive,9\nwax,4\n10 frame box,2",
    "Our terms\nWort\tGewicht\nhive\t9\nwax\t4\n10 frame box\t2",
    ",0,1\n0,hive,9\n1,wax,4\n2,10 frame box,2",
    "word,freq,score\nhive,5,9\nwax,5,4\n10 frame box,7,2",
    "Here they are:\n\n| **Term** | Score |\n|:--|--:|\n| hive | 9 |\n| wax | 4 |\n| 10 frame box | 2 |",
    "Wort | Gewicht\n--- | ---\nhive | 9\nwax | 4\n10 frame box | 2",
    "hive;9;;\nwax;4;;\n10 frame box;2;;",
    "term;score\nhive;900%\nwax;400,0 %\n10 frame box;200%",
]
PLAIN = [
    "term;;\nhive;;\n;;\nwax, raw;;",
    '```\nhive,,\n"wax, raw",,\n```',
    "| Word |\n|---|\n| hive |\n| **wax, raw** |",
    "| # | Term | Gloss |\n|-|-|-|\n| 1 | hive | a \\| b |\n| 2 | wax, raw | |",
]
LABELLED = [
    "ruche;outil;;\ncire, brute;matière;;\ncadre;outil;;",
    "| Mot | Genre |\n|---|---|\n| ruche | outil |\n| cire, brute | matière |\n| cadre | outil |",
    "Terme;Catégorie\nruche;outil\ncire, brute;matière\ncadre;outil",
    'ruche,outil\n"cire, brute",matière\ncadre,outil',
    "Mot\tType\nruche\toutil\ncire, brute\tmatière\ncadre\toutil",
    ',label,term,note\n0,outil,ruche,\n1,matière,"cire, brute",rare\n2,outil,cadre,',
    "Notre liste;\nTerme;Domaine\nruche;outil\ncire, brute;matière\ncadre;outil",
]
RISING = "term,score\nhive,0.01\nwax,0.2\ncomb,0.2\nchair,0.5"
GROUPED = {
    "12|1,050|300": ([1050, 300, 12], True),
    "1,050|12|300": ([1050, 300, 12], True),
    "2,140|1,075|310": ([2140, 1075, 310], True),
    "2.140|310|12": ([2140, 310, 12], True),
    "3|2,140|1": ([3, 2.14, 1], True),
    "1,200,000|2,140|12": ([1_200_000, 2140, 12], False),
    "1,200.5|1,075|12": ([1200.5, 1075, 12], False),
    "3,5|2,140|1": ([3.5, 2.14, 1], False),
    "3.125|2.140|1.000": ([3.125, 2.14, 1], False),
}


def with_scores(written):
    return termostat(*zip(written.split("|"), ["hive", "wax", "comb"], strict=True))


@pytest.mark.parametrize("content", [*SCORED, workbook([[9, "hive"], [4, "wax"], [2, "10 frame box"]])])
def test_one_column_of_words_among_numbers_needs_no_option(content):
    assert read(content) == [(9, "hive"), (4, "wax"), (2, "10 frame box")]


@pytest.mark.parametrize("content", PLAIN)
def test_empty_columns_and_markdown_bars_are_no_part_of_a_term(content):
    assert read(content) == ["hive", "wax, raw"]


def test_percentage_is_a_fraction_as_in_a_workbook():
    table = with_scores("90%|12,3 %|7%")
    assert (run_of(table).scores, told(table)[1]) == ([0.9, 0.123, 0.07], [("percentage", 2)])


def test_row_numbers_are_no_scores_and_a_guessed_heading_is_pointed_out():
    assert read("1\thive\n2\twax") == ["hive", "wax"]
    assert told(SCORED[7])[1] == [("title-line", 1), ("heading", 2)]


@pytest.mark.parametrize("content", LABELLED)
def test_labelled_list_reads_the_same_however_it_was_saved(content):
    assert reference_of(content, labels="outil").majority["exact"] == {"ruche", "cadre"}
    assert sorted(run_of(content).lines) == ["cadre", "cire, brute", "ruche"]


@pytest.mark.parametrize(
    "heading", ["Term", "TERMES", "Mots-clés", "termos candidatos", "Liste des termes", "**Keywords**"]
)
def test_heading_of_a_single_column_is_left_out_with_a_warning(heading):
    assert (read(f"{heading}\nhive"), told(f"{heading}\nhive")[1][-1]) == (["hive"], ("heading", 1))


def test_term_that_could_be_a_heading_stays_if_its_label_recurs():
    assert read("keyword\tCommon\nindex\tCommon") == ["keyword", "index"]


def test_sites_own_table_of_candidates_reads_back_with_no_doubt():
    table = "Candidate,Score\nhive | hives,2\nwax,1"
    assert (read(table), told(table)[1]) == ([(2, "hive\thives"), (1, "wax")], [])
    assert ("doubtful-term", 2) in told(table, variant_separator="none")[1]


def test_term_and_its_variants_are_one_candidate():
    table = "term,variants,score\nhive,hives; beehive,2\nwax,,1"
    assert (read(table), told(table)[1]) == ([(2, "hive\thives\tbeehive"), (1, "wax")], [("two-columns", 1)])
    assert read(table, forms_column="term") == [(2, "hive"), (1, "wax")]


@pytest.mark.parametrize("written", GROUPED)
def test_separator_of_thousands_is_settled_or_pointed_out(written):
    values, is_doubted = GROUPED[written]
    assert run_of(with_scores(written)).scores == values
    assert [code for code, _ in told(with_scores(written))[1]] == ["ambiguous-score"] * is_doubted


def test_file_that_would_be_ranked_from_its_end_is_pointed_out():
    assert told(RISING)[1] == told(SCORED[0], best_score="lowest")[1] == [("score-order", None)]
    assert told(RISING, best_score="lowest")[1] == told(SCORED[0])[1] == []


def test_lowest_score_can_be_the_best_for_the_threshold_and_every_analysis():
    reference, run = reference_of("hive\nwax"), run_of(RISING, best_score="lowest", threshold=0.2)
    subject = (reference, run, reference.views[0], "exact")
    assert run.lines[: run.kept] == ["hive", "comb", "wax"]
    assert [each.score for each in errors(*subject).correct] == [0.01, 0.2]
    assert [(each.threshold, each.counts.found) for each in threshold_curve(*subject)] == [
        (0.01, 1),
        (0.2, 2),
        (0.5, 2),
    ]
    assert ranked_measures(*subject).average_precision == pytest.approx((1 + (1 + 2 / 3) / 2) / 2)


def test_refusal_comes_with_the_doubt_about_the_encoding():
    found = refusal(run_of, termostat((1, "ruche")).encode("mac-roman"), Notes(), threshold=1)
    assert places(found) == [("no-scores", None), ("guessed-encoding", 1)]
