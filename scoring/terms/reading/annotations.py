"""This module reads a reference, which has one list for each annotator. An option may keep only some labels' terms."""

import re
from collections import Counter
from collections.abc import Sequence

from scoring.formats.text import check_line_lengths
from scoring.kinds.annotators import annotator_keys, annotator_names
from scoring.kinds.options import Options
from scoring.notes import Allowance, Note, Notes, catch_problems, excerpt, raise_if_problems, refusal, translatable
from scoring.sources import Source
from scoring.terms.declaration import LABELS, MIN_VOTES, OPTIONS, TABLE
from scoring.terms.reading.columns import choose_columns
from scoring.terms.reading.content import Content, read_content
from scoring.terms.reading.headings import find_headings
from scoring.terms.reading.lists import TermList, read_list
from scoring.terms.reading.tables import read_term_column
from scoring.terms.references import Annotator, Reference
from scoring.terms.rules import LOWERCASE

MOST_TERMS = 200_000
MOST_CHARACTERS = 10_000_000
_NO_MAJORITY = translatable(
    "This run waits because no term has the votes needed. It is scored once lists agree, or fewer votes are needed."
)
_MISSING_LABEL = translatable("This run waits because a label that counts is in no annotator’s list yet.")
_MOST_LABELS_SHOWN = 20
_FEWEST_TERMS_OF_A_COPY = 10
"""Two people may well write the same few terms, but not this many in the same order."""


def read_annotations(sources: Sequence[Source], options: Options, notes: Notes) -> Reference:
    lists = _read_lists(sources, notes)
    counted = _counted_labels(lists, str(options[LABELS.name] or ""), notes)
    annotators = [
        _annotator(name, listed, counted, source.name, notes)
        for source, name, listed in zip(sources, annotator_names(sources), lists, strict=True)
    ]
    notes.stop_at_problems()
    reference = _voted(annotators, _voters(annotators, sources, notes), int(options[MIN_VOTES.name] or 0), notes)
    notes.stop_at_problems()
    return reference


def _read_lists(sources: Sequence[Source], notes: Notes) -> list[TermList]:
    lists: list[TermList] = []
    problems: list[Note] = []
    terms = Allowance(MOST_TERMS, translatable("Together, the lists have more than the limit of %(limit)s terms."))
    characters = Allowance(
        MOST_CHARACTERS, translatable("Together, the lists have more than the limit of %(limit)s characters.")
    )
    for source in sources:
        content = None
        with catch_problems(problems):
            content = read_content(source, notes)
        if content is None:
            continue
        count, length = content.size()
        terms.spend(count, file=source.name)
        characters.spend(length, file=source.name)
        with catch_problems(problems):
            check_line_lengths(content.lines, source.name)
            lists.append(_read_list(content, notes))
    raise_if_problems(problems)
    return lists


def _read_list(content: Content, notes: Notes) -> TermList:
    if (top := find_headings(content)) and (top.layout != TABLE or "variants" in top.roles):
        template = translatable("This is an extractor’s table. A reference is a list with one term a line.")
        raise refusal("not-a-list", template, content.file, top.line)
    columns = choose_columns(content, {option.name: option.default for option in OPTIONS}, notes)
    return read_term_column(content, columns, notes) if columns else read_list(content, notes)


def _voters(annotators: list[Annotator], sources: Sequence[Source], notes: Notes) -> list[Annotator]:
    """Return the lists that vote: one for each annotator, which is the latest copy by its name, and none twice."""
    voters: dict[tuple[str, str], Annotator] = {}
    files = zip(annotators, sources, annotator_keys(sources), strict=True)
    for annotator, source, key in sorted(files, key=lambda each: (len(each[0].name), each[0].name), reverse=True):
        twin = next((each for each in voters.values() if each.forms == annotator.forms), None)
        if key in voters:
            template = translatable(
                "By its name, this list has the same annotator as “%(name)s”, so only that one votes. "
                "Remove one or, if they are two people’s, name each after its annotator’s initials."
            )
            notes.warn("same-annotator", template, source.name, name=excerpt(voters[key].name))
        elif twin and twin.terms == annotator.terms and len(twin.terms) >= _FEWEST_TERMS_OF_A_COPY:
            template = translatable("This list is a copy of “%(name)s”, line for line, so the two get one vote.")
            notes.warn("same-list", template, source.name, name=excerpt(twin.name))
        else:
            voters[key] = annotator
            if twin:
                template = translatable("This list has the very same terms as “%(name)s”. Each gets a vote.")
                notes.warn("same-list", template, source.name, name=excerpt(twin.name))
    names = {each.name for each in voters.values()}
    return [each for each in annotators if each.name in names]


def _counted_labels(lists: Sequence[TermList], asked: str, notes: Notes) -> set[str]:
    """Return the labels that count, in lower case. The set is empty if every term counts."""
    sizes = Counter(each.labels[line] for each in lists for line in each.terms if each.labels.get(line))
    commonest = sorted(sizes, key=lambda label: (-sizes[label], label))
    known = ", ".join(f"{excerpt(label)} ({sizes[label]})" for label in commonest[:_MOST_LABELS_SHOWN])
    known += "…" if len(sizes) > _MOST_LABELS_SHOWN else ""
    if sizes:
        notes.fact("label-sizes", translatable("Labels, with their numbers of lines: %(labels)s."), "", labels=known)

    labels = [label.strip() for label in re.split("[,;\n]", asked) if label.strip()]
    for label in labels:
        if not sizes:
            template = translatable("The reference has no labels, so “%(label)s” cannot count. Name no label.")
            notes.problem_unless_gathering("unknown-label", template, label=excerpt(label))
        elif label.lower() not in map(str.lower, sizes):
            template = translatable("No term has the label “%(label)s”. The reference’s labels are: %(known)s.")
            notes.problem_unless_gathering("unknown-label", template, label=excerpt(label), known=known)
    if notes.is_incomplete:
        notes.waiting_reason = _MISSING_LABEL
    notes.stop_at_problems()
    return set(map(str.lower, labels))


def _annotator(name: str, listed: TermList, counted: set[str], file: str, notes: Notes) -> Annotator:
    labels = {line: listed.labels.get(line, "") for line in listed.terms}
    if counted and not any(labels.values()):
        template = translatable("Only some labels count (%(labels)s), so put a tab and its label after each term.")
        notes.problem("unlabelled", template, file, labels=excerpt(", ".join(sorted(counted))))
    elif counted and (unlabelled := [line for line, label in labels.items() if not label]):
        template = translatable("Only some labels count, so the lines without one were left out: %(count)s.")
        notes.warn("unlabelled", template, file, unlabelled[0], count=len(unlabelled))
    kept = [line for line, label in labels.items() if not counted or label.lower() in counted]
    return Annotator.of(name, [listed.terms[line] for line in kept], [labels[line] for line in kept])


def _voted(annotators: list[Annotator], voters: list[Annotator], asked_votes: int, notes: Notes) -> Reference:
    votes = asked_votes or len(voters) // 2 + 1
    reference = Reference.voted(annotators, voters, votes)
    if votes > len(voters):
        template = translatable("Votes needed: %(votes)s. Reference lists: only %(lists)s. Ask for fewer votes.")
        notes.problem_unless_gathering("too-many-votes", template, votes=votes, lists=len(voters))
        return reference
    size = len(reference.majority[LOWERCASE])
    if len(annotators) == 1:
        notes.fact("size", translatable("Terms in the reference, in lower case: %(size)s."), "", size=size)
        return reference

    template = translatable("Terms that at least %(votes)s of the lists hold, in lower case: %(size)s.")
    notes.fact("size", template, "", votes=votes, size=size)
    if not any(reference.majority.values()):
        template = translatable("No term is in %(votes)s of the reference lists. Check them, or ask for fewer votes.")
        if asked_votes:
            notes.waiting_reason = notes.waiting_reason or _NO_MAJORITY
            notes.problem_unless_gathering("empty-majority", template, votes=votes)
        else:
            notes.warn("empty-majority", template, "", votes=votes)
    return reference
