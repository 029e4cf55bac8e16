import pytest

from scoring.notes import Notes
from scoring.terms import KIND
from scoring.terms.references import for_calculator
from tests.scoring.terms.samples import places, reference_of, refusal, run_of, scores, source, termostat

LABELLED = ["ruche\tSpecific", "couvain\tSpecific", "miel\tCommon", "Dadant\tNamed entity"]


def view_names(*file_names):
    reference = KIND.read_reference({"gold": [source("ruche", name) for name in file_names]}, {}, Notes())
    return {view.label: view.name for view in KIND.views(reference)}


def test_majority_is_counted_under_each_rule_with_one_vote_each():
    lists = (["ruche", "Miel", "cire", "Cire"], ["ruche", "miel"], ["reine"])
    assert reference_of(*lists).majority == {
        "exact": {"ruche"},
        "lowercase": {"ruche", "miel"},
        "loose": {"ruche", "miel"},
    }
    assert reference_of(*lists, min_votes=1).majority["lowercase"] == {"ruche", "miel", "cire", "reine"}
    assert scores(reference_of(*lists), run_of("reine"), "annotator-C")["exact.f1"] == 1


def test_half_the_votes_are_no_majority():
    assert reference_of(["ruche", "miel"], ["ruche", "cire"]).majority["exact"] == {"ruche"}


@pytest.mark.parametrize(("votes", "code"), [(3, "too-many-votes"), (2, "empty-majority")])
def test_votes_that_no_term_can_get_are_refused(votes, code):
    assert places(refusal(reference_of, "ruche", "miel", min_votes=votes)) == [(code, None)]


def test_default_majority_may_be_empty_while_lists_come_in():
    notes = Notes()
    metrics = scores(reference_of("ruche", "miel", notes=notes), run_of("ruche"))
    assert places(notes.warnings) == [("empty-majority", None)]
    assert (metrics["exact.precision"], metrics["exact.recall"], metrics["exact.form_f1"]) == (0, None, None)


def test_view_names_stay_when_an_annotator_is_added():
    before, after = view_names("MÉ.txt", "ZZ.txt"), view_names("AB.txt", "MÈ.txt", "MÉ.txt", "ZZ.txt")
    assert before.items() < after.items()
    assert (after["Majority"], after["ZZ"], len(set(after.values()))) == ("reference", "annotator-ZZ", 5)


def test_two_files_of_one_stem_are_two_annotators():
    names = view_names("first/AB.txt", "second/AB.txt")
    files = [source("ruche", "first/AB.txt"), source("miel", "second/AB.txt")]
    assert KIND.read_reference({"gold": files}, {}, Notes()).min_votes == 2
    assert (list(names), len(set(names.values()))) == (["Majority", "AB", "AB (2)"], 3)


@pytest.mark.parametrize("copy", ["AB (1).txt", "ab.txt", "AB - Copie.txt", "Copy of AB.csv", "old/AB(2).txt"])
def test_one_annotators_two_files_get_one_vote(copy):
    notes, lists = Notes(), {"AB.txt": "ruche\nmiel", copy: "ruche\nmiel\ncire", "CD.txt": "ruche\ncire"}
    files = [source(terms, name) for name, terms in lists.items()]
    for given in (files, files[::-1]):
        assert KIND.read_reference({"gold": given}, {}, notes).majority["exact"] == {"ruche", "cire"}
    assert {(each.code, each.file) for each in notes.warnings} == {("same-annotator", "AB.txt")}


@pytest.mark.parametrize(("order", "size"), [(1, 1), (-1, 10)])
def test_copy_under_another_name_gets_no_vote_but_the_same_terms_do(order, size):
    notes, terms = Notes(), [f"ruche {letter}" for letter in "abcdefghij"]
    assert len(reference_of(terms, terms[::order], terms[:1], notes=notes).majority["exact"]) == size
    assert places(notes.warnings) == [("same-list", None)]


def test_signature_tells_which_annotator_has_which_list():
    def signature(**lists):
        return KIND.signature({"gold": [source(terms, f"{name}.txt") for name, terms in lists.items()]}, {})

    assert signature(AB="ruche", CD="miel") == signature(CD="miel", AB="ruche") != signature(AB="miel", CD="ruche")
    assert signature(AB="ruche") == signature(CD="ruche")


def test_only_the_chosen_labels_count():
    notes = Notes()
    reference = reference_of(LABELLED, notes=notes, labels="specific, Named entity")
    assert reference.majority["exact"] == {"ruche", "couvain", "Dadant"}
    assert "Specific (2), Common (1), Named entity (1)" in " ".join(map(str, notes.facts))
    assert len(reference_of(LABELLED, labels="").majority["exact"]) == 4


def test_unknown_label_is_refused_with_the_known_ones():
    [problem] = refusal(reference_of, LABELLED, labels="Specific, Rare")
    assert "“Rare”" in str(problem)
    assert "Common (1)" in str(problem)
    assert places(refusal(reference_of, "ruche", labels="Specific")) == [("unknown-label", None)]


def test_lines_without_a_label_are_not_dropped_in_silence():
    notes = Notes()
    assert places(refusal(reference_of, LABELLED, ["ruche"], labels="Specific")) == [("unlabelled", None)]
    reference_of(LABELLED, ["ruche", "miel\tCommon"], notes=notes, labels="Specific", min_votes=1)
    assert [(each.code, each.file) for each in notes.warnings] == [("unlabelled", "B.txt")]


def test_extractor_table_is_no_reference():
    assert places(refusal(reference_of, termostat((1, "ruche")))) == [("not-a-list", 1)]


def test_calculator_gets_the_terms_that_count_and_the_votes():
    reference = reference_of(LABELLED, ["Ruche\tSpecific"], labels="Specific")
    annotators = [{"name": "A", "terms": ["couvain", "ruche"]}, {"name": "B", "terms": ["Ruche"]}]
    assert for_calculator(reference) == {"minVotes": 2, "annotators": annotators}
