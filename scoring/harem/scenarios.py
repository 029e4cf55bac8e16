"""The scenarios of a track or a command, as views. Masks that mean the same are one scenario."""

import hashlib

from scoring.harem.masks import EVERYTHING, read_mask, write_mask
from scoring.harem.taxonomy import Tree
from scoring.kinds.contract import View
from scoring.notes import excerpt, refusal, translatable

ALL_OFFICIAL = "official"
MOST_SCENARIOS = 50

_THIRD = "ABSTRACCAO:ACONTECIMENTO:COISA:LOCAL:OBRA:ORGANIZACAO:OUTRO:PESSOA"
_FOURTH = f"{_THIRD}:TEMPO:VALOR"
OFFICIAL = {
    view.name: view
    for view in (
        View("total", translatable("Total"), definition=EVERYTHING),
        View("2", translatable("Scenario 2"), definition="LOCAL(FISICO{*};HUMANO{*}):ORGANIZACAO:PESSOA:TEMPO"),
        View("3", translatable("Scenario 3"), definition=_THIRD),
        View("4", translatable("Scenario 4"), definition=_FOURTH),
        View("5", translatable("Scenario 5"), definition="LOCAL(FISICO{*};HUMANO{*})"),
        View(
            "6",
            translatable("Scenario 6"),
            definition="ACONTECIMENTO(*):LOCAL(*):OBRA(*):ORGANIZACAO(*):OUTRO:PESSOA(*):TEMPO(*):VALOR(*)",
        ),
        *(View(name.lower(), name, definition=name) for name in _FOURTH.split(":") if name != "OUTRO"),
    )
}


def read_scenarios(written: str, taxonomy: Tree) -> list[View]:
    """Read one scenario a line, which `NAME =` may precede, or raise UnusableInputError."""
    views: dict[str, View] = {}
    for line in filter(str.strip, written.splitlines()):
        label, _, mask = (part.strip() for part in line.rpartition("="))
        for each in OFFICIAL if mask.lower() == ALL_OFFICIAL else [mask]:
            view = scenario_view(each, taxonomy, label if each == mask else "")
            views[view.name] = view if label else views.get(view.name, view)
    if len(views) > MOST_SCENARIOS:
        raise refusal("bad-mask", translatable("The limit is %(limit)s scenarios."), limit=MOST_SCENARIOS)
    return list(views.values()) or [OFFICIAL["total"]]


def scenario_view(written: str, taxonomy: Tree, label: str = "") -> View:
    """Return the view for a mask or for an official scenario's name, or raise UnusableInputError."""
    named = None if written.strip().upper() in taxonomy else OFFICIAL.get(written.strip().lower())
    mask = write_mask(read_mask(named.definition if named else written, taxonomy), taxonomy)
    custom = View(f"mask-{hashlib.sha256(mask.encode()).hexdigest()[:8]}", excerpt(mask))
    view = next((view for view in OFFICIAL.values() if view.definition == mask), custom)
    return View(view.name, excerpt(label) or view.label, definition=mask)
