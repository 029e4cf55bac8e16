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
_FILLERS = re.compile(r"\b(?:euh|hum|ben) ")
_CORRECTION = re.compile(r"\b(?:non|pardon|enfin|plutot|je veux dire) ")
_RESTART = re.compile(r".*(?:\.\.\.|…)")


def version_1(text: str) -> dict[str, Any]:
    """Look for words exactly as they are spelled, and keep the first value of each slot."""
    return _frame(_words(text), is_folded=False)


def version_2(text: str) -> dict[str, Any]:
    """Also ignore accents and hesitations, and take what follows a false start or a correction."""
    words = _FILLERS.sub("", _words(folded(_RESTART.sub("", text))))
    *_, corrected = _CORRECTION.split(words)
    frame = _frame(words, is_folded=True)
    # “Pardon” is not always a correction, and a speaker who corrects one value does not take back the others.
    if slots := _frame(corrected, is_folded=True)["slots"]:
        frame["slots"] = slots if len(slots) > 1 or "pardon" in words else frame["slots"] | slots
    return frame


def _words(text: str) -> str:
    return " ".join(re.findall(r"[\w'-]+", text.lower().replace("’", "'")))


def _frame(words: str, *, is_folded: bool) -> dict[str, Any]:
    def find(pattern: str) -> re.Match[str] | None:
        return re.search(rf"\b(?:{folded(pattern) if is_folded else pattern})\b", words)

    intent = next((name for name, pattern in _INTENTS.items() if find(pattern)), "unknown")
    found = {name: find(f"{before}({values})") for name, (before, values) in _SLOTS.items()}
    # Both versions give values without accents, so that their outputs can be compared.
    slots = {name: folded(match[1]) for name, match in found.items() if match}
    confidence = min(1, 3 * (len(slots) + (intent != "unknown")) / (len(words.split()) + 1))
    return {"intent": intent, "slots": slots, "confidence": round(confidence, 2)}
