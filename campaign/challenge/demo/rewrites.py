"""Rules that derive the demo's utterances from those in spoken/teams.toml, which are marked up as `{meant|slip}`."""

import re
from collections.abc import Sequence
from random import Random

_MARKED = re.compile(r"(.*)\{(.+)\|(.+)\}(.*)")
_HESITATIONS = ("euh", "euh ben", "hum", "alors euh")
_CORRECTIONS = ("non", "non pardon", "enfin", "ou plutôt")
_ASIDES = ("si c'est possible hein", "enfin vous voyez", "comme la dernière fois", "ça m'arrangerait bien")
_RESTARTS = ("alors je", "est-ce que vous", "bon il faudrait que", "j'aurais vou")


def plain(marked: str) -> str:
    return _MARKED.sub(r"\1\2\4", marked)


def meant(marked: str) -> str:
    return _MARKED.sub(r"\2", marked)


def slip(marked: str) -> str:
    return _MARKED.sub(r"\3", marked)


def swapped(marked: str) -> str:
    """Return the utterance of someone who means the slip."""
    return _MARKED.sub(r"\1{\3|\2}\4", marked)


def rewrite(marked: str, phenomena: Sequence[str], rng: Random) -> str:
    before, phrase, after = _MARKED.sub(r"\1", marked), meant(marked), _MARKED.sub(r"\4", marked)
    if "repetition" in phenomena:
        phrase = " ".join([*phrase.split()[: rng.randint(1, 2)] * rng.randint(1, 2), phrase])
    if "correction" in phenomena:
        phrase = f"{slip(marked)} {rng.choice(_CORRECTIONS)} {phrase}"
    if "hesitation" in phenomena:
        phrase = f"{rng.choice(_HESITATIONS)} {phrase}"
    if "aside" in phenomena:
        phrase = f"{rng.choice(_ASIDES)} {phrase}"
    parts = [phrase, rng.choice(("", "là", "eh bien", "du coup")), before, after]
    parts = parts if "fronting" in phenomena else [before, phrase, after]
    opening = rng.choice(_RESTARTS) if "restart" in phenomena else ""
    return " ".join(" ".join([opening, *parts]).split())
