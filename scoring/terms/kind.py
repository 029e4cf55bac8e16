"""The declaration of term extraction as a kind of task."""

from collections.abc import Sequence
from pathlib import PurePath

from scoring.contract import Kind, Measure, Metric, Metrics, ReferenceFiles, ReferenceRole, View
from scoring.notes import Note, Notes, collecting, raise_any, refusal, translatable
from scoring.options import ENCODING, Option, Options, Scope
from scoring.sources import Source
from scoring.terms.counting import count, majority
from scoring.terms.lists import read_list
from scoring.terms.rules import FormsByRule, forms_by_rule

F1 = Metric("f1", translatable("F1"))
METRICS = (
    Metric("candidates", translatable("Candidates"), is_rate=False),
    Metric("correct", translatable("Correct"), is_rate=False),
    Metric("found", translatable("Terms found"), is_rate=False),
    Metric("precision", translatable("Precision")),
    Metric("recall", translatable("Recall")),
    F1,
)
EXACT = Measure(
    "exact", translatable("Exact"), translatable("Only spacing and the kind of apostrophe are ignored."), METRICS, F1
)
LOWERCASE = Measure(
    "lowercase",
    translatable("Lower case"),
    translatable("Letter case, spacing and the kind of apostrophe are ignored."),
    METRICS,
    F1,
)
LOOSE = Measure(
    "loose",
    translatable("Loose"),
    translatable("Accents, hyphens, ligatures, letter case, spacing and the kind of apostrophe are ignored."),
    METRICS,
    F1,
)
GOLD = ReferenceRole(
    "gold",
    translatable("Reference list"),
    translatable("One term a line; a tab and a label may follow it. With one list per annotator, the majority counts."),
    many=True,
)
MIN_VOTES = Option(
    "min_votes",
    translatable("Votes needed"),
    translatable("With several reference lists, how many must hold a term. By default, more than half of them."),
    Scope.MEASURE,
    value_type=int,
    minimum=1,
)
DECORATION = Option(
    "decoration",
    translatable("Bullets, numbers and preambles"),
    translatable("Language models often add them to a list. Refuse them if producing the format is part of the task."),
    Scope.INTAKE,
    default="clean",
    choices={
        "clean": translatable("Clean the list, and say what was cleaned"),
        "refuse": translatable("Refuse the list, and name the lines"),
    },
)


class Terms(Kind[dict[View, FormsByRule], list[str]]):
    name = "terms"
    label = translatable("Term extraction")
    description = translatable(
        "Lists of terms against a reference: precision, recall and F1 under three matching rules."
    )
    run_help = translatable("A plain text file with one term a line.")
    version = 1
    reference_roles = (GOLD,)
    measures = (EXACT, LOWERCASE, LOOSE)
    headline = LOWERCASE
    options = (MIN_VOTES, DECORATION, ENCODING)

    def read_reference(self, files: ReferenceFiles, options: Options, notes: Notes) -> dict[View, FormsByRule]:
        sources = files[GOLD.name]
        lists = _read_annotators(sources, notes)
        min_votes = int(options[MIN_VOTES.name] or len(lists) // 2 + 1)
        if min_votes > len(lists):
            template = translatable("Votes needed: %(votes)s. Reference lists: only %(lists)s. Ask for fewer votes.")
            raise refusal("too-many-votes", template, votes=min_votes, lists=len(lists))
        agreed = majority(lists, min_votes)
        size = len(agreed[LOWERCASE.name])
        if len(lists) == 1:
            notes.fact("size", translatable("Terms in the reference, in lower case: %(size)s."), "", size=size)
            return {View("reference", translatable("Reference")): agreed}

        template = translatable("Terms that at least %(votes)s of the lists hold, in lower case: %(size)s.")
        notes.fact("size", template, "", votes=min_votes, size=size)
        if not any(agreed.values()):
            template = translatable(
                "No term is in %(votes)s of the reference lists. Check them, or ask for fewer votes."
            )
            raise refusal("empty-majority", template, votes=min_votes)
        annotators = {
            View(f"annotator-{number}", PurePath(source.name).stem, secret=True): forms
            for number, (source, forms) in enumerate(zip(sources, lists, strict=True), 1)
        }
        return {View("reference", translatable("Majority")): agreed, **annotators}

    def read_run(self, source: Source, options: Options, notes: Notes) -> list[str]:
        clean = options[DECORATION.name] == "clean"
        return read_list(source, notes, clean=clean, encoding=str(options[ENCODING.name]))

    def views(self, reference: dict[View, FormsByRule]) -> list[View]:
        return list(reference)

    def score(
        self, reference: dict[View, FormsByRule], run: list[str], views: Sequence[View], options: Options
    ) -> dict[str, Metrics]:
        candidates = forms_by_rule(run)
        return {view.name: count(candidates, reference[view]) for view in views}


def _read_annotators(sources: Sequence[Source], notes: Notes) -> list[FormsByRule]:
    lists: list[FormsByRule] = []
    problems: list[Note] = []
    for source in sources:
        with collecting(problems):
            forms = forms_by_rule(read_list(source, notes))
            if forms in lists:
                template = translatable("An earlier reference list has the very same terms, so they get two votes.")
                notes.warn("same-list", template, source.name)
            lists.append(forms)
    raise_any(problems)
    return lists
