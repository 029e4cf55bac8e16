"""The rewrites that rules can suggest to a challenger, under the team's own labels."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from campaign.challenge.queries.desk import Desk
from campaign.models import InitialUtterance
from scoring.challenge.derivations import PHENOMENA, label_of, phenomenon_of, suggest
from scoring.challenge.meanings import texts_in
from scoring.challenge.wording import outside_encoding

_TRIES = 30


class Suggestion(NamedTuple):
    text: str
    label: str
    seed: int


def suggestion(
    desk: Desk, initial: InitialUtterance, phenomenon: str, language: str, first_seed: int = 0
) -> Suggestion | None:
    """Return the next rewrite that the team has not written yet and that the system's encoding can hold, if any."""
    written = {each.own_text for each in desk.utterances if each.initial_number == initial.number}
    label = _team_labels(desk).get(phenomenon) or label_of(phenomenon, language)
    for seed in range(first_seed, first_seed + _TRIES):
        text = suggest(initial.text, language, phenomenon, seed=seed, values=texts_in(initial.meanings))
        if text is None:
            return None
        if text not in written and not outside_encoding(text, desk.entry.encoding):
            return Suggestion(text, label, seed)
    return None


def holes(desk: Desk, numbers: Sequence[int], *, is_widened: bool) -> Iterator[tuple[InitialUtterance, str]]:
    """Yield the empty cells whose label names a rule's phenomenon. A widened grid has all the rules' phenomena."""
    phenomena = list(PHENOMENA if is_widened else _team_labels(desk))
    tried = {(each.initial_number, phenomenon_of(label)) for each in desk.live for label in each.own_labels}
    for number in numbers:
        yield from ((desk.initials[number], each) for each in phenomena if (number, each) not in tried)


def _team_labels(desk: Desk) -> dict[str, str]:
    return {phenomenon: label for label in desk.labels.values() if (phenomenon := phenomenon_of(label))}
