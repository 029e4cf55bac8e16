"""Sentences for the progress page that say who is waiting for whom."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from campaign.challenge.queries.progress import Progress, SystemProgress
from campaign.models import Entry, Team


@dataclass(frozen=True)
class Blocker:
    awaited: Team | None
    """The team that has to act, or None for the organisers."""
    entry: Entry
    text: str


def blockers_by_team(progress: Progress) -> list[tuple[Team | None, list[Blocker]]]:
    blockers = [blocker for system in progress.systems for blocker in _blockers(system, progress)]
    groups = [(team, [blocker for blocker in blockers if blocker.awaited == team]) for team in (None, *progress.teams)]
    return [(team, own) for team, own in groups if own]


def _blockers(system: SystemProgress, progress: Progress) -> Iterator[Blocker]:
    entry, designers = system.entry, system.entry.team

    def blocker(awaited: Team | None, text: str, count: int = 0, teams: list[Team] | None = None) -> Blocker:
        codes = ", ".join(team.code for team in teams or [designers])
        return Blocker(awaited, entry, text % {"system": entry, "count": count, "teams": codes})

    if progress.takes_new and not system.published:
        yield blocker(designers, _("The challengers of %(system)s wait for its initial utterances."))
    if pending := system.totals["pending"]:
        teams = [pair.team for pair in system.pairs if pair.pending]
        text = _("Utterances to review for %(system)s: %(count)d, sent by %(teams)s.")
        yield blocker(designers if progress.validates else None, text, pending, teams)
    if unjudged := system.totals["unjudged"]:
        yield blocker(designers, _("Results of %(system)s to judge: %(count)d."), unjudged)
    for pair in system.pairs:
        if progress.validates and pair.is_challenging and pair.rejected:
            text = _("Rejections to answer: %(count)d, from %(teams)s for %(system)s.")
            yield blocker(pair.team, text, pair.rejected)
        if progress.takes_new and pair.unwritten:
            text = _("Utterances still to write: %(count)d, awaited by %(teams)s for %(system)s.")
            yield blocker(pair.team, text, pair.unwritten)
