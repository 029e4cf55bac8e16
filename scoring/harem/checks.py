"""What may have gone wrong in a run that can still be scored. Each warning stands once, with its first places."""

from collections.abc import Sequence
from itertools import zip_longest

from scoring.harem.documents import Document
from scoring.harem.markup import Collection
from scoring.harem.taxonomy import Tree, known_part
from scoring.notes import Notes, excerpt, refusal, translatable

_PLACES_SHOWN = 3
_WORDS_SHOWN = 4

Place = tuple[int | None, str]


def check_ids(run: Collection, notes: Notes) -> None:
    places: list[Place] = []
    for document in run.documents.values():
        seen = set()
        for entity in document.entities:
            if entity.id is not None and entity.id in seen:
                places.append((entity.line, entity.id))
            seen.add(entity.id)
    template = translatable("Entities that repeat an ID of their document: %(count)s. First: %(places)s.")
    _warn("duplicate-id", template, run.name, places, notes)


def check_labels(collection: Collection, taxonomy: Tree, notes: Notes) -> None:
    entities = [entity for document in collection.documents.values() for entity in document.entities]
    unknown = {
        labels: label
        for labels in {entity.labels for entity in entities}
        for label in labels
        if known_part(label, taxonomy) != label
    }
    places: list[Place] = [(each.line, " ".join(unknown[each.labels])) for each in entities if each.labels in unknown]
    template = translatable("Entities with a label that the taxonomy lacks: %(count)s. First: %(places)s.")
    _warn("unknown-label", template, collection.name, places, notes)


def check_documents(run: Collection, gold: Collection, notes: Notes) -> None:
    """Raises UnusableInputError. What it says quotes the gold's text."""
    missing: list[Place] = [(None, name) for name in gold.documents if name not in run.documents]
    if len(missing) == len(gold.documents):
        raise refusal("no-shared-document", translatable("None of its DOCIDs is one of the collection’s."), run.name)
    template = translatable("Documents that the run lacks: %(count)s. First: %(places)s.")
    _warn("missing-document", template, run.name, missing, notes)
    pairs = [(gold.documents.get(name), document) for name, document in run.documents.items()]
    altered: list[Place] = [
        (own.line, _difference(true, own)) for true, own in pairs if true and true.words != own.words
    ]
    template = translatable(
        "Documents whose words are not the collection’s, so that alignment may slip: %(count)s. First: %(places)s."
    )
    _warn("text-differs", template, run.name, altered, notes)


def _difference(gold: Document, run: Document) -> str:
    start = next(index for index, pair in enumerate(zip_longest(gold.words, run.words)) if pair[0] != pair[1])
    expected, found = (" ".join(each.words[max(start - 1, 0) : start + _WORDS_SHOWN]) for each in (gold, run))
    return f"{run.id} ({excerpt(expected)} → {excerpt(found)})"


def _warn(code: str, template: str, file: str, places: Sequence[Place], notes: Notes) -> None:
    if places:
        first = list(dict.fromkeys(name[:200] for _, name in places))[:_PLACES_SHOWN]
        notes.warn(code, template, file, places[0][0], count=len(places), places="; ".join(first))
