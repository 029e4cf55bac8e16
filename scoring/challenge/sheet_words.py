"""The headings and the keywords that a sheet may use."""

from functools import lru_cache
from typing import TypeVar

from scoring.challenge.items import Verdict
from scoring.challenge.records import Reason
from scoring.challenge.wording import folded

Value = TypeVar("Value")


def _keywords(meanings: dict[Value, str]) -> dict[str, Value]:
    return {word: meaning for meaning, words in meanings.items() for word in words.split(", ")}


_COLUMNS = _keywords(
    {
        "id": "id, identifier, identifiant, number, numero",
        "initial": "initial, initial number",
        "initial text": "initial text, initial utterance, enonce initial",
        "text": "text, texte, utterance, enonce, derived utterance, enonce derive",
        "labels": "labels, label, phenomena, phenomenon, phenomenes, phenomene, etiquettes",
        "reply": "reply, reponse",
        "withdraw": "withdraw, retirer",
        "revision": "revision",
        "state": "state, etat",
        "last review": "last review",
        **{name: name for name in ("earlier rejection", "earlier verdict", "earlier error note")},  # only for reading
        "decision": "decision",
        "reason": "reason, motif, raison",
        "comment": "comment, commentaire",
        "suggestion": "suggestion, suggested wording",
        "verdict": "verdict, res",
        "last result": "last result",
        "note": "note, error note, error, err, erreur",
        "output": "output, system output, system's output, sortie",
        "expected": "expected, expected meaning, attendu, sens attendu, esperado, sentido esperado",
        "expected any": "expected any, acceptable meanings, sens acceptables, sentidos aceitaveis",
        "meaning changes": "meaning changes, le sens change, sens change, o sentido muda, sentido muda",
        "suggested": "suggested, suggere, sugerido",
        "automatic": "automatic, automatique, automatico",
        "ignored": "ignored, ignored keys, cles ignorees, chaves ignoradas",
    }
)
YES = _keywords(
    {True: "yes, y, x, 1, true, oui, vrai, sim, verdadeiro", False: "no, n, 0, false, non, faux, nao, falso"}
)
DECISIONS = YES | _keywords(
    {
        True: "approve, approved, accept, accepted, ok, valide, accepte, approuve",
        False: "reject, rejected, refuse, refused, rejete",
    }
)
del DECISIONS["x"]  # a cross may be a tick or a refusal
VERDICTS = _keywords(
    {
        Verdict.CORRECT: "correct, 1, ok, true, vrai",
        Verdict.INCOMPLETE: "incomplete, partial, partiel, incomplet",
        Verdict.WRONG: "wrong, 0, incorrect, false, faux",
    }
)
REASONS = _keywords(
    {
        Reason.DOMAIN: "domain, out of domain, hors domaine",
        Reason.UNNATURAL: "unnatural, not something a person would say",
        Reason.ENCODING: "encoding, encodage",
        Reason.DUPLICATE: "duplicate, doublon",
        Reason.OTHER: "other, autre",
    }
)
STATES = _keywords(
    {
        "pending": "pending, en attente",
        "approved": "approved, approuve, valide",
        "rejected": "rejected, rejete, refuse",
        "withdrawn": "withdrawn, retire",
    }
)


def column_of(heading: str) -> str | None:
    return _COLUMNS.get(keyword(heading))


@lru_cache(maxsize=256)
def keyword(written: str) -> str:
    return folded(written.replace("_", " ")).removesuffix(".0").removesuffix(".")
