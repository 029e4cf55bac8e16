"""Words that add nothing to what is asked: asides, politeness and fillers."""

from collections.abc import Iterator

from scoring.challenge.derivations.editing import framed, framings, said_within
from scoring.challenge.derivations.utterance import Utterance


def interpolations(utterance: Utterance) -> Iterator[str]:
    """Put an aside between two phrases: a condition in an order or a wish, or words that gain time to think."""
    phrases = utterance.lexicon.phrases
    starts = utterance.phrase_starts()
    places = starts + [index for index in utterance.word_searches() if utterance.is_in(index - 1, "prepositions")]
    # A speaker stops to think before a detail, such as a name or a number, and seldom before a plain object.
    details = [index for index in places if _is_detail(utterance, index)]
    for index in details or [index for index in starts if not utterance.is_in(index, "determiners")]:
        for aside in utterance.worded(phrases["thinking_asides"]):
            yield said_within(utterance, index, aside)
    if utterance.mood in ("order", "wish") and not utterance.has("polite"):
        for index in starts:
            for aside in utterance.worded(phrases["object_asides" if index == utterance.verb_end else "detail_asides"]):
                yield said_within(utterance, index, aside)


def polite_forms(utterance: Utterance) -> Iterator[str]:
    if utterance.has("polite"):
        return
    yield from framings(utterance, "politeness")
    verb, head = utterance.verb, utterance.head
    # A second clause would keep its imperative.
    has_one_clause = not utterance.has("conjunctions") and not any(
        word.gap.strip() and not word.joined for word in utterance.words[head + 1 :]
    )
    if verb and verb.infinitive and utterance.mood in ("order", "wish") and has_one_clause:
        length = 1 if verb.register else len(verb.infinitive.replace("'", "' ").split())
        if not any(word.protected for word in utterance.words[head : head + length]):
            for template in utterance.worded(utterance.lexicon.phrases["indirect_orders"]):
                yield framed(utterance, template, verb.infinitive, length)


def opening_fillers(utterance: Utterance) -> Iterator[str]:
    if utterance.skip(0, "lead_ins") == 0 and utterance.start == 0:
        yield from framings(utterance, "opening_filler")


def closing_fillers(utterance: Utterance) -> Iterator[str]:
    count = len(utterance.words)
    if not any(utterance.skip(index, "polite") == count for index in range(count)):
        yield from framings(utterance, "closing_filler")


def _is_detail(utterance: Utterance, index: int) -> bool:
    """Tell whether the phrase at this index opens on a value, a name or a number, once past its small words."""
    while utterance.is_in(index, "prepositions", "determiners") and not utterance.words[index].joined:
        index += 1
    return index < len(utterance.words) and utterance.words[index].protected
