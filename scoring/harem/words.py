"""A word is a run of letters, or one digit, in upper case."""

import re
import unicodedata

CUT = "\0"
"""This character marks where a tag stood, and ends a word."""

FUNCTION_WORDS = frozenset(
    "A À ÀS AO AS COM COMO DA DAS DE DO DOS E EM FOR MAIS NA NO NOS O OS OU PARA PELA PELO POR QUE SE UM UMA".split()  # noqa: SIM905
)
# To Python, superscripts and fractions are word characters but not digits.
WORD = re.compile(r"[^\W\d_¹²³¼½¾]+|\d")

_IRREGULAR_CAPITALS = "ßÿµ"  # Latin-1 has no capital for these
_LATIN_1_WORDS = bytes(
    ord(each.upper() if each == CUT or (WORD.match(each) and each not in _IRREGULAR_CAPITALS) else " ")
    for each in map(chr, range(256))
)
_SPACED_DIGITS = {b"%d" % digit: b" %d " % digit for digit in range(10)}


def composed(text: str) -> str:
    """Join each accent to its letter, a few at a time, since normalize() takes quadratic time on a long run of them."""
    if unicodedata.is_normalized("NFC", text):
        return text
    return re.sub(".[\u0300-\u036f]{1,30}", lambda found: unicodedata.normalize("NFC", found[0]), text)


def words_between_cuts(text: str) -> list[list[str]]:
    if any(letter in text for letter in _IRREGULAR_CAPITALS):
        text = text.upper()
    try:
        # Nearly all Portuguese is Latin-1, where a table and split() do the pattern's work in a third of its time.
        spaced = text.encode("latin-1").translate(_LATIN_1_WORDS)
    except UnicodeEncodeError:
        return list(map(WORD.findall, text.upper().split(CUT)))
    for digit, alone in _SPACED_DIGITS.items():
        spaced = spaced.replace(digit, alone)
    return list(map(str.split, spaced.decode("latin-1").split(CUT)))
