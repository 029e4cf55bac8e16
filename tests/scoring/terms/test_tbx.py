import pytest

from scoring.notes import Notes
from tests.scoring.terms.samples import places, refusal, run_of, tbx

OF_2019 = """
<tbx xmlns="urn:iso:std:iso:30042:ed-2"><text><body><conceptEntry id="1">
  <langSec xml:lang="en"><termSec><term>brood
    <hi>box</hi></term><termNote>noun</termNote></termSec></langSec>
  <langSec xml:lang="fr"><termSec><term>corps &amp; cadres</term></termSec></langSec>
</conceptEntry><conceptEntry id="2"/></body></text></tbx>"""


def with_doctype(doctype, term):
    return tbx([term]).replace("<martif", f"<!DOCTYPE martif {doctype}>\n<martif")


def test_entry_is_one_candidate_with_all_its_terms():
    run = run_of(tbx(["ruche", "ruches"], ["gelée royale"]).encode("utf-16"))
    assert (run.lines, run.scores) == (["gelée royale", "ruche\truches"], None)


def test_tbx_of_2019_is_read_and_its_oddities_pointed_out():
    notes = Notes()
    assert run_of(OF_2019, notes).lines == ["brood box\tcorps & cadres"]
    assert places(notes.warnings) == [("several-languages", None), ("no-form", 6)]


def test_threshold_is_refused_with_the_advice_to_export_the_tsv():
    [problem] = refusal(run_of, tbx(["ruche"]), threshold=3)
    assert "TSV" in problem.message()


def test_dtd_is_never_loaded(tmp_path):
    (tmp_path / "terms.dtd").write_text('<!ENTITY bee "abeille">')
    doctype = f'SYSTEM "{(tmp_path / "terms.dtd").as_uri()}"'
    assert run_of(with_doctype(doctype, "ruche")).lines == ["ruche"]
    assert places(refusal(run_of, with_doctype(doctype, "&bee;"))) == [("xml-entity", 4)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (with_doctype('[<!ENTITY bee "abeille">]', "&bee;"), ("xml-entity", 2)),
        ("\n" + tbx(["ruche"], ["cire & miel"]), ("bad-xml", 5)),
        ("<html><term>ruche</term></html>", ("not-tbx", 1)),
        ("<martif>\n<term>ruche</term></martif>", ("bad-tbx", 2)),
        (tbx(), ("empty", None)),
    ],
)
def test_bad_tbx_is_refused_with_its_place_and_cause(text, expected):
    assert places(refusal(run_of, text)) == [expected]
