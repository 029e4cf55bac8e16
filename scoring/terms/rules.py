"""The three matching rules.

Each works on a text of many forms at once, with a line end or a tab between them, which is several times faster than
one form at a time.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

EXACT, LOWERCASE, LOOSE = RULES = ("exact", "lowercase", "loose")
"""The rules go from the strictest to the loosest."""

_SPACES = "\x0c\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_EXACT_EQUIVALENTS = {**dict.fromkeys(_SPACES, " "), **dict.fromkeys("’‘ʼ", "'")}
LIGATURES = "ﬀﬁﬂﬃﬄﬅﬆĳ"
"""Text that is copied from a PDF holds these."""
APOSTROPHE_LOOK_ALIKES = "´`′‛"
_LOOSE_EQUIVALENTS = {
    "œ": "oe",
    "æ": "ae",
    **{ligature: unicodedata.normalize("NFKD", ligature) for ligature in LIGATURES},
    **dict.fromkeys(APOSTROPHE_LOOK_ALIKES, "'"),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", " "),
}
_NOT_ASCII = re.compile("([^\x00-\x7f]{1,30})")
_BLOCK = 100_000


def exact(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    for character, equivalent in _EXACT_EQUIVALENTS.items():
        text = text.replace(character, equivalent)
    return _respaced(text)


def relaxed(exact_text: str, rule: str) -> str:
    if rule == EXACT:
        return exact_text
    # casefold() would turn “ß-bloquants” into “ss-bloquants”.
    lowercase = exact_text.lower()
    if rule == LOWERCASE:
        return lowercase
    # Work in blocks, since the split pieces take many times the memory of their characters.
    blocks = (lowercase[start : start + _BLOCK] for start in range(0, len(lowercase), _BLOCK))
    return _respaced("".join(map(_loosened_block, blocks)))


def normalised(terms: Sequence[str], rule: str) -> list[str]:
    """Return each term's form under a rule. A form can be empty, as that of a dash is under `loose`."""
    return relaxed(exact("\n".join(terms)), rule).split("\n") if terms else []


def spellings(terms: Iterable[str], rule: str) -> dict[str, str]:
    """Map each form to its commonest spelling."""
    counts = Counter(terms)
    rarest_first = sorted(counts, key=lambda term: (counts[term], term))
    return {form: term for form, term in zip(normalised(rarest_first, rule), rarest_first, strict=True) if form}


def alphabetical(terms: Iterable[str]) -> list[str]:
    """Sort terms as a dictionary does: capitals, accents and hyphens only settle ties."""
    listed = list(terms)
    return [term for _, term in sorted(zip(normalised(listed, LOOSE), listed, strict=True))]


def _loosened_block(text: str) -> str:
    pieces = _NOT_ASCII.split(text.replace("-", " ").replace("`", "'"))
    pieces[1::2] = map(_loosened, pieces[1::2])
    return "".join(pieces)


@lru_cache(maxsize=4096)
def _loosened(characters: str) -> str:
    decomposed = unicodedata.normalize("NFD", characters)
    return "".join(_LOOSE_EQUIVALENTS.get(each, each) for each in decomposed if not unicodedata.combining(each))


def _respaced(text: str) -> str:
    while "  " in text:
        text = text.replace("  ", " ")
    for boundary in "\n\t":
        if boundary in text:
            text = text.replace(f" {boundary}", boundary).replace(f"{boundary} ", boundary)
    return text.strip(" ")
