"""Add words to an utterance, and keep its capitals and punctuation coherent."""

import re
from collections.abc import Iterator

from scoring.challenge.derivations.utterance import Utterance


def said_within(utterance: Utterance, index: int, phrase: str) -> str:
    """Put a phrase between commas before the word at this index, which must be open."""
    end = utterance.words[index - 1].end
    return utterance.text[:end] + _styled(utterance, f", {phrase},") + utterance.text[end:]


def said_before(utterance: Utterance, index: int, addition: str, replacing: int = 0) -> str:
    """Put words before the word at this index, or in place of some. They take over a sentence's capital."""
    word, text = utterance.words[index], utterance.text
    opens_sentence = index == 0 or word.follows_full_stop
    # Any opening quotation mark or bracket stays against its word.
    start = word.start - len(word.gap.rpartition(" ")[2] if " " in word.gap else "") if index else 0
    rest = text[utterance.words[index + replacing - 1].end if replacing else start :]
    addition = _styled(utterance, addition)
    if opens_sentence and word.text[0].isupper() and not text.isupper():
        addition = addition[0].upper() + addition[1:]
        if word.protected and addition.endswith(", ") and word.key not in utterance.lexicon.names:
            addition = f"{addition[:-2]}... "  # after which a capital is right, whether or not the word is a name
        elif not (word.protected or replacing or utterance.is_in(index, "capitalised")):
            rest = rest.replace(word.text, word.text[0].lower() + word.text[1:], 1)
    return text[:start] + addition + rest


def framed(utterance: Utterance, template: str, verb: str = "", verb_length: int = 0) -> str:
    """Put the utterance in place of the template's {}, with `verb` in place of its own verb's words if given."""
    before, _, after = template.partition("{}")
    index = utterance.head if verb else utterance.start
    text = said_before(utterance, index, before + verb, verb_length) if before else utterance.text
    body = text.removesuffix(utterance.ending)
    return body + _styled(utterance, after) + ("" if after.endswith("?") else utterance.ending)


def framings(utterance: Utterance, name: str) -> Iterator[str]:
    """Yield the utterance in each of a rule's templates that suits its mood."""
    templates = utterance.lexicon.templates[name]
    for template in utterance.worded(templates.get("any", []) + templates.get(utterance.mood, [])):
        yield framed(utterance, template)


def _styled(utterance: Utterance, addition: str) -> str:
    if utterance.is_bare:
        return re.sub(r",| ?\?", "", addition.lower())
    return addition.upper() if utterance.text.isupper() else addition
