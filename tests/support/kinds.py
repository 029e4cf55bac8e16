"""Files for each kind of task, from which the tests of leaks and blindness build a track. A new kind needs its own."""

from typing import NamedTuple

from scoring.sources import Source
from tests.support import make
from tests.support.harem import collection, reference_files


class Sample(NamedTuple):
    planted: dict
    """These reference files hold the secrets, or give the run scores that are among them."""
    other: dict
    """These differ from the planted ones in all but what participants are given."""
    run: str
    secrets: tuple
    bad_runs: tuple = ()
    options: dict = {}


_TEXT = {"a": "Rita Sá vive em Braga desde 1990", "b": "O Banco do Norte fechou", "c": "Nada de novo"}
SAMPLES = {
    # The run finds 5 of the planted reference's 7 terms with its 12, for an F1 of 10/19.
    "terms": Sample(
        make.reference(*["terme a\nterme b\nterme c\nterme d\nterme e\nxylocope\nandrène"] * 2),
        make.reference("mot a\nosmie", "mot a\nmot b", "osmie\nmot a"),
        "\n".join([*(f"terme {letter}" for letter in "abcde"), *(f"mot {letter}" for letter in "abcdefg")]),
        secrets=("xylocope", "52.6", "0.526", "71.4", "0.714", "annotator-AB2"),
        bad_runs=("- osmie\na\tb\tc",),
    ),
    "harem": Sample(
        reference_files({"a": "[Rita Sá/PESSOA] vive em [Braga/LOCAL] desde [1990/TEMPO TEMPO_CALEND]"}, _TEXT),
        reference_files(
            {
                "b": "O <ALT>[Banco do Norte/ORGANIZACAO] | Banco do [Norte/LOCAL]</ALT> fechou",
                "c": "<OMITIDO>Nada de</OMITIDO> [novo/COISA]",
            },
            _TEXT,
        ),
        collection({"a": "[Rita Sá/PESSOA] vive em [Braga/LOCAL MARTE]", "c": "Nada de [novo/COISA]"}).data.decode(),
        secrets=("TEMPO_CALEND",),
        bad_runs=("<c><DOC DOCID='b'>O Ban<EM>co</EM></DOC></c>", "<c><DOC DOCID='z'/></c>"),
        options={"scenario": "*\nLOCAL"},
    ),
    "topics": Sample(
        {"gold": [Source("gold.txt", b"sport\nsport\nastrology")]},
        {"gold": [Source("gold.txt", b"art\nsport\nart")]},
        "sport\nart\nart",
        secrets=("astrology", "0.3333"),
        bad_runs=("sport",),
    ),
}
