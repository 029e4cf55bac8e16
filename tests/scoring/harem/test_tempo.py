import pytest

from scoring.harem.tempo import KIND
from scoring.notes import Notes
from tests.support.harem import collection, reference_files, score

DATE, TIME, DURATION = "TEMPO TEMPO_CALEND DATA", "TEMPO TEMPO_CALEND HORA", "TEMPO DURACAO"
APRIL, YEAR, DAY = "VAL_NORM=+197404--T----E--LMA", "VAL_NORM=A1M0S0D0H0M0S0", "VAL_NORM=A0M0S0D1H0M0S0"


def text(*entities):
    return " e ".join(f"[hoje/{each}]" if each else "hoje" for each in entities)


def added(gold, run, mode="strict", **options):
    """What the attributes add to the gold maximum, the run's maximum and the score."""
    metrics = score(gold, run, kind=KIND, **options)
    names = ("gold_max", "system_max", "score")
    return pytest.approx([metrics[f"{mode}.extended.{n}"] - metrics[f"{mode}.classification.{n}"] for n in names])


@pytest.mark.parametrize(
    ("gold", "run", "expected"),
    [
        (f"{DATE};TEMPO_REF=ENUNCIACAO", "PESSOA;TEMPO_REF=Enunciação", [2 / 3, 2 / 3, 2 / 3]),
        (f"{DATE};SENTIDO=SIMULT", f"{DATE};SENTIDO=ANTERIOR;TEMPO_REF=", [0.8, 0.8 + 2 / 3, 0]),
        (f"{DATE};SENTIDO=SIMULT", "", [0.8, 0, 0]),
        ("PESSOA", f"{DATE};{APRIL}", [0, 0, 0]),
        (f"{DATE};{APRIL}", f"{DATE};VAL_NORM=+19740500T----E--LMD", [1, 1, 7 / 8]),
        (f"{TIME};{APRIL}", f"{DATE};VAL_NORM=+20000101T1200E--LMA", [1, 1, 2 / 3]),
        (f"{DATE};{APRIL}", f"{DATE};VAL_NORM=+99999999T9999E--LM-", [1, 1, 0]),
        (f"{DATE};{APRIL}", f"{DATE};VAL_NORM=1974", [1, 1, 0]),
        (f"TEMPO GENERICO;{APRIL}", f"{DATE};{APRIL}", [0, 1, 0]),
        (f"{DATE};VAL_DELTA=;{APRIL}", f"{DATE};VAL_DELTA=;{APRIL}", [1, 2, 1]),
        (f"{DURATION};{YEAR}", f"{DURATION};VAL_NORM=A0M0S0D360H0M0S0", [1, 1, 1]),
        (f"{DURATION};{YEAR}", f"{DURATION};VAL_NORM=A0M0S52D0H0M0S0", [1, 1, 0]),
        (f"{DATE};VAL_NORM=", f"{TIME};VAL_NORM=", [1, 1, 1]),
        (f"{DATE};VAL_NORM=", f"{DURATION};VAL_NORM=", [1, 1, 0]),
    ],
)
def test_what_attributes_add(gold, run, expected):
    assert added(text(gold), text(run)) == expected


@pytest.mark.parametrize(("attributes", "worth"), [("completo", 1.8), ("semnorm", 0.8), ("sonorm", 1)])
def test_option_picks_the_attributes(attributes, worth):
    both = text(f"{DATE};SENTIDO=SIMULT;{APRIL}")
    assert added(both, both, attributes=attributes) == [worth] * 3


def test_additions_take_the_weight_of_their_alternative():
    gold, run = f"<ALT>[um ano/{DURATION};{YEAR}] | um [ano/{DURATION};{DAY}]</ALT>", f"[um ano/{DURATION};{YEAR}]"
    assert added(gold, run) == [1, 0.5, 0.5]
    assert added(gold, run, "relaxed") == [1, 1, 1]


@pytest.mark.parametrize(
    ("gold", "run", "scenario", "published", "released"),
    [
        ([f"{DATE};{APRIL}"], [f"{DATE};{APRIL}"], "TEMPO", [1, 1, 1], [0, 0, 0]),
        ([f"{DATE};{APRIL}"], [f"TEMPO;{APRIL}"], "*", [1, 1, 1], [1, 0, 1]),
        (
            [f"{DURATION};{YEAR}", f"{DURATION};{DAY}"],
            [f"{DURATION};VAL_NORM=A0M12S0D0H0M0S0", f"{DURATION};VAL_NORM=A0M0S0D9H0M0S0"],
            "*",
            [2, 2, 1],
            [2, 2, 2],
        ),
        ([f"{DURATION};{YEAR}"] * 2, [f"{DURATION};{YEAR}", DURATION], "*", [2, 1, 1], [2, 1, 2]),
        (
            [f"{DURATION};{YEAR}", f"{DATE};{APRIL}", f"{DURATION};{YEAR}"],
            [f"{DURATION};{YEAR}", "", DURATION],
            "*",
            [3, 1, 1],
            [3, 1, 1],
        ),
    ],
)
def test_bugs_of_2010(gold, run, scenario, published, released):
    assert added(text(*gold), text(*run), scenario=scenario) == published
    assert added(text(*gold), text(*run), scenario=scenario, rules="release-2010") == released


@pytest.mark.parametrize(
    ("attribute", "codes"),
    [
        (f";{APRIL}", []),
        (";VAL_DELTA=1 dia", ["bad-time-value"]),
        (";SENTIDO=ANTES", ["bad-time-value"]),
        ("", ["no-time-attribute"]),
    ],
)
def test_warnings(attribute, codes):
    score(text(DATE), text(DATE + attribute), notes := Notes(), kind=KIND)
    assert [each.code for each in notes.warnings] == codes


def test_statistics_have_a_row_for_each_gold_document_even_one_that_2010_skips():
    options, both = KIND.values({"rules": "release-2010", "scenario": "TEMPO"}), text("TEMPO;SENTIDO=SIMULT")
    reference = KIND.read_reference(reference_files({"b": both, "a": both}), options, Notes())
    run = KIND.read_run(collection({"b": both}), options, Notes())
    items = KIND.count_items(reference, run, KIND.views(reference), options)["tempo"]["strict.extended.f"]
    assert items[0].tolist() == [[0] * 4, [1.8] * 4]
