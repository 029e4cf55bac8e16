"""This module marks both sides' entities in a gold document's text. A run's go where the aligner places them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from scoring.harem.documents import LEVELS, PARAGRAPH, Document, Entity, Key
from scoring.harem.findings import Finding, Outcome
from scoring.harem.words import WORD

_BOUNDARIES = "boundaries"
TEMPO_VERDICTS = (*Outcome, _BOUNDARIES)
VERDICTS = tuple(each for each in TEMPO_VERDICTS if each != Outcome.OTHER_ATTRIBUTES)


class Piece(NamedTuple):
    text: str
    in_gold: bool = False
    in_run: bool = False
    is_omitted: bool = False


@dataclass
class Passage:
    """A piece of plain text, or a stretch that overlapping entities cover."""

    pieces: list[Piece]
    findings: list[Finding]

    @property
    def verdict(self) -> str:
        if any(each.outcome == Outcome.SPURIOUS and each.near for each in self.findings):
            return _BOUNDARIES
        outcomes = {each.outcome for each in self._leading}
        return next(each for each in reversed(Outcome) if each in outcomes)

    @property
    def caption(self) -> str:
        """Return the categories. If the sides differ, give the gold's and the run's down to the level that differs."""
        return " · ".join(dict.fromkeys(filter(None, map(_caption, self._leading))))

    @property
    def _leading(self) -> list[Finding]:
        """Return the findings to show. Of an ALT, only the alternative that suits the run best is kept."""
        kept = [each for each in self.findings if each.counts_when_relaxed or each.outcome == Outcome.SPURIOUS]
        return kept or self.findings


def _caption(finding: Finding) -> str:
    for depth in range(1, len(LEVELS) + 1):
        gold, run = (
            "|".join(dict.fromkeys("/".join(label[:depth]) for label in labels))
            for labels in (finding.gold_labels, finding.run_labels)
        )
        if finding.outcome != Outcome.OTHER_LABELS:
            return gold or run
        if gold != run:
            break
    return f"{gold or '?'} → {run or '?'}"


class Reading(NamedTuple):
    paragraphs: list[list[Passage]]
    elsewhere: list[Finding]
    """These findings could not be placed, because the gold's text lacks their words."""


def mark_up(document: Document, findings: list[Finding]) -> Reading:
    text, (bounds, keys) = "".join(document.segments), _words(document)
    places = {key: place for place, key in enumerate(keys)}
    located = [(_locate(finding.entity, places), finding) for finding in findings]
    # Pieces alternate: the gap before each word, then the word.
    offsets = [0, *bounds, len(text)]
    pieces = [Piece(text[start:end]) for start, end in pairwise(offsets)]
    for index in _omitted(document, bounds[::2]):
        pieces[index] = pieces[index]._replace(is_omitted=True)

    passages: list[Passage] = []
    done = 0
    for start, end, cluster in _clusters([(stretch, finding) for stretch, finding in located if stretch]):
        for stretch, finding in cluster:
            for index in stretch:
                piece = pieces[index]
                pieces[index] = piece._replace(
                    in_gold=piece.in_gold or finding.expected is not None,
                    in_run=piece.in_run or finding.given is not None,
                )
        passages += [Passage(pieces[done:start], []), Passage(pieces[start:end], [finding for _, finding in cluster])]
        done = end
    passages.append(Passage(pieces[done:], []))
    return Reading(_paragraphs(passages), [finding for stretch, finding in located if not stretch])


def _words(document: Document) -> tuple[list[int], list[Key]]:
    """Return the start and end offsets of the words in one flat list, and the words' keys."""
    bounds: list[int] = []
    keys: list[Key] = []
    counts: Counter[str] = Counter()
    offset = 0
    for segment in document.segments:
        for found in WORD.finditer(segment):
            word = found[0].upper()
            counts[word] += 1
            keys.append((word, counts[word]))
            bounds += [offset + found.start(), offset + found.end()]
        offset += len(segment)
    return bounds, keys


def _locate(entity: Entity, places: dict[Key, int]) -> range:
    """Return the indexes of an entity's pieces, counted from the first of its anchors that the text has."""
    anchor = next((key for key in entity.anchors if key in places), None)
    if anchor is None:
        return range(0)
    first = places[anchor] - entity.keys.index(anchor)
    return range(2 * max(first, 0) + 1, 2 * min(first + len(entity.keys), len(places)))


def _omitted(document: Document, word_starts: list[int]) -> Iterator[int]:
    """Yield the indexes of the pieces of each OMITIDO, from its first word to its last."""
    offsets = [0, *accumulate(map(len, document.segments))]
    for stretch in document.omitted_stretches:
        first, end = (bisect_left(word_starts, offsets[place]) for place in stretch)
        yield from range(2 * first + 1, 2 * end)


Located = list[tuple[range, Finding]]


def _clusters(located: Located) -> Iterator[tuple[int, int, Located]]:
    """Group the findings that overlap or share an ALT of the gold, so that they are shown together."""
    alt_ends: dict[int | None, int] = {}
    for stretch, finding in located:
        if alt := _gold_alt(finding):
            alt_ends[alt] = max(alt_ends.get(alt, 0), stretch.stop)
    cluster: Located = []
    end = 0
    for stretch, finding in sorted(located, key=lambda each: each[0].start):
        if cluster and stretch.start >= end:
            yield cluster[0][0].start, end, sorted(cluster, key=lambda each: each[1].number)
            cluster = []
        cluster.append((stretch, finding))
        end = max(end, stretch.stop, alt_ends.get(_gold_alt(finding), 0))
    if cluster:
        yield cluster[0][0].start, end, sorted(cluster, key=lambda each: each[1].number)


def _gold_alt(finding: Finding) -> int | None:
    return None if finding.outcome == Outcome.SPURIOUS else finding.entity.alt


def _paragraphs(passages: list[Passage]) -> list[list[Passage]]:
    paragraphs: list[list[Passage]] = [[]]
    for passage in passages:
        pieces = [
            Piece("".join(piece.text for piece in own), *marks)
            for marks, own in groupby(passage.pieces, lambda piece: piece[1:])
        ]
        if passage.findings:
            whole = [piece._replace(text=piece.text.replace(PARAGRAPH, " ")) for piece in pieces]
            paragraphs[-1].append(Passage(whole, passage.findings))
            continue
        for piece in pieces:
            first, *others = (Passage([piece._replace(text=text)], []) for text in piece.text.split(PARAGRAPH))
            paragraphs[-1].append(first)
            paragraphs += [[each] for each in others]
    return [own for own in paragraphs if any(piece.text.strip() for each in own for piece in each.pieces)]
