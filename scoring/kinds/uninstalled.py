"""A stand-in for a kind whose package is gone, so that the scores that it gave can still be read."""

from collections.abc import Mapping
from typing import Any, NoReturn

from scoring.kinds.contract import Kind, Measure, Metric
from scoring.kinds.registry import AnyKind
from scoring.notes import Note, UnusableInputError, translatable

_NO_METRIC = Metric("score", translatable("Score"))
_NO_MEASURE = Measure("unknown", "", "", (_NO_METRIC,), _NO_METRIC)


def summary_of(kind: AnyKind) -> dict[str, Any]:
    """Return, as plain data, what a leaderboard needs to know of a kind."""
    measures = [
        {
            "name": measure.name,
            "label": measure.label,
            "metrics": [metric._asdict() for metric in measure.columns],
        }
        for measure in dict.fromkeys([kind.headline, *kind.measures])
    ]
    return {"label": kind.label, "view_noun": kind.view_noun, "measures": measures}


class UninstalledKind(Kind[None, None]):
    """A kind that takes its measures from a stored summary, and refuses every file."""

    description = run_help = ""
    version = 0
    reference_roles = ()

    def __init__(self, name: str, summary: Mapping[str, Any]) -> None:
        self.name, self.label = name, summary.get("label", name)
        self.view_noun = summary.get("view_noun", self.view_noun)
        self.measures = tuple(map(_measure, summary.get("measures", ()))) or (_NO_MEASURE,)
        self.headline = self.measures[0]
        template = translatable(
            "The kind of task “%(name)s” is not installed on this site, so this track takes no runs and no changes. "
            "The site’s administrator can install it again."
        )
        self.explanation = Note("kind-not-installed", template, {"name": name})

    def _refuse(self, *arguments: object, **named: object) -> NoReturn:
        raise UnusableInputError([self.explanation])

    read_reference = read_run = views = score = _refuse


def _measure(summary: Mapping[str, Any]) -> Measure:
    metrics = tuple(Metric(**metric) for metric in summary["metrics"])
    return Measure(summary["name"], summary["label"], "", metrics, ranked_by=metrics[0])
