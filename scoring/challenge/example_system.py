"""A small system for French train enquiries, in two versions, on which to try `joute run`. Its faults are its point."""

import re
from typing import Any

from scoring.challenge.wording import folded

_NUMBER = "(?:une?|deux|trois|quatre|cinq|six|sept|huit|neuf|dix|onze|douze|quinze|vingt|trente|[0-9]+)"
_MONTH = "(?:janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre|décembre)"
_TOWN = (
    "(?:bordeaux|brest|dijon|grenoble|lille|lyon|marseille|montpellier|nantes|paris|rennes|strasbourg|toulouse|tours)"
)
_DAY = "(?:aujourd'hui|après-demain|demain|lundi|mardi|mercredi|jeudi|vendredi|samedi|dimanche)"

# The first intent whose words are found wins.
_INTENTS = {
    "cancel": "annuler|annulez|rembourser",
    "fare": "combien|prix|tarif",
    "luggage": "emporter|bagages?",
    "delay": "retard",
    "book": "réserve[rz]?|il me faut|je voudrais (?:une?|deux)",
    "timetable": "part|arriver|horaires?|il y a",
}
# A slot has the words that introduce it, and its values.
_SLOTS = {
    "from": ("(?:de|depuis) ", _TOWN),
    "to": ("(?:pour|à|vers) ", _TOWN),
    "day": ("", f"{_DAY}|{_NUMBER} {_MONTH}"),
    "time": ("", f"matin|après-midi|soir|(?:avant|après) (?:midi|minuit|{_NUMBER} heures?)"),
    "ticket": ("", "aller simple|aller-retour"),
    "seats": ("", f"{_NUMBER}(?= places?)"),
    "class": ("en ", "première|seconde"),
    "discount": ("", "carte jeune|carte senior|abonnement"),
    "train": ("", "premier|dernier|direct|régional|de nuit"),
    "item": ("", "vélo|chien|valise"),
    "asked": ("quel(?:le)? ", "heure|quai"),
}
_OPENING_WORDS = 6
_ASIDE = re.compile(r",[^,]*,")
_FILLER = re.compile(r"\b(?:euh|hum|ben) ")
_CORRECTION = "(?:non|pardon|plutot|dire) "
# These words do not always start the sentence again, which is how version 2 breaks what version 1 got right.
_RESTART = re.compile(r".*(?:\.\.\.|\b(?:enfin|en fait|au fait)\b)")


def version_1(text: str) -> dict[str, Any]:
    """Look for the intent in the opening words, and keep each slot's first value. Every accent must be there."""
    words = _words(text)
    opening = " ".join(words.split()[:_OPENING_WORDS])
    intents = [name for name, pattern in _INTENTS.items() if _found(pattern, opening)]
    found = {name: _found(f"{before}({values})", words) for name, (before, values) in _SLOTS.items()}
    return _frame(intents, {name: values[0] for name, values in found.items() if values}, words)


def version_2(text: str) -> dict[str, Any]:
    """Drop accents, hesitations, asides and false starts. Look everywhere, and keep each slot's last value."""
    text = _RESTART.sub("", folded(text))
    words = _FILLER.sub("", _words(text if re.search(_CORRECTION, _words(text)) else _ASIDE.sub(" ", text)))
    intents = [name for name, pattern in _INTENTS.items() if _found(folded(pattern), words)]
    found = {
        name: _found(folded(f"{before}(?:(?:{values}) (?:{_CORRECTION})+)?({values})"), words)
        for name, (before, values) in _SLOTS.items()
    }
    return _frame(intents, {name: values[-1] for name, values in found.items() if values}, words)


def _words(text: str) -> str:
    return " ".join(re.findall(r"[\w'-]+", text.lower().replace("’", "'")))


def _found(pattern: str, words: str) -> list[str]:
    return re.findall(rf"\b(?:{pattern})\b", words)


def _frame(intents: list[str], slots: dict[str, str], words: str) -> dict[str, Any]:
    return {
        "intent": intents[0] if intents else "unknown",
        "slots": {name: folded(value) for name, value in slots.items()},
        "confidence": round(min(0.99, 2 * (len(slots) + bool(intents)) / (len(words.split()) + 1)), 2),
    }
