"""The errors of runs of labels, sets and numbers. They are worked out from the stored files when someone asks."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from django.http import Http404

from campaign.models import Evaluation, Job, Submission, Track
from campaign.permissions import Role
from campaign.queries.runs.scores import analysed_view
from scoring.items import analysis
from scoring.items.kind import ItemKind
from scoring.items.scorer import Scorer
from scoring.notes import Notes

MOST_SYSTEMS = 40


class CommonErrors(NamedTuple):
    errors: list[tuple[analysis.Item, int]]
    systems: int


def kind_of(track: Track) -> ItemKind:
    """Return the track's kind, or raise Http404 if it is not a kind of items."""
    kind = track.kind
    if not isinstance(kind, ItemKind):
        raise Http404
    return kind


def visible_scorer(role: Role, run: Submission) -> Scorer[Any]:
    """Return the run beside its gold, or raise Http404 unless the visitor may see its errors."""
    analysed_view(role, run, kind_of(run.track), None)
    return _scorer(run.evaluation, run.file.name)


def common_errors(track: Track) -> CommonErrors:
    """Return the items that the latest scored run of every system gets wrong. Only organisers may see them."""
    kind_of(track)
    scored = Evaluation.objects.filter(board=track.live_board_id or 0, job__state=Job.State.DONE)
    latest: dict[int, Evaluation] = {}
    for each in scored.filter(submission__exclusion="").select_related("submission__version").order_by("-submission"):
        latest.setdefault(each.submission.version.system_id, each)
    evaluations = tuple(latest.values())[:MOST_SYSTEMS]
    names = tuple(each.submission.file.name for each in evaluations)
    return CommonErrors(_common_errors(evaluations, names) if evaluations else [], len(evaluations))


# An evaluation never changes, so it is cached. The cache key includes the file's name, because ids can be reused.
@lru_cache(maxsize=2)
def _scorer(evaluation: Evaluation, stored_name: str) -> Scorer[Any]:
    return next(_scorers([evaluation]))


@lru_cache(maxsize=2)
def _common_errors(
    evaluations: tuple[Evaluation, ...], stored_names: tuple[str, ...]
) -> list[tuple[analysis.Item, int]]:
    return analysis.common_errors(_scorers(evaluations))


def _scorers(evaluations: Sequence[Evaluation]) -> Iterator[Scorer[Any]]:
    """Yield a scorer for each of one board's evaluations."""
    board = evaluations[0].board
    kind = kind_of(board.track)
    gold = kind.stored_reference(board.sources_by_role(), board.options)
    for each in evaluations:
        options = kind.values({**each.submission.options, **board.options})
        yield kind.scorer(gold, kind.read_run(each.submission.as_source(), options, Notes()), options)
