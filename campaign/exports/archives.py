"""A campaign's archive, with its leaderboards as the site's own downloads give them."""

from collections.abc import Iterator
from itertools import product
from typing import IO

from campaign.exports import leaderboard_files
from campaign.models import Campaign
from campaign.permissions import Role
from campaign.queries.leaderboards import entries
from campaign.queries.leaderboards.rankings import Ranking
from campaign.queries.leaderboards.selections import Selection, runs_that_count
from campaign.services.archives import exporting
from campaign.services.archives.exporting import safe_name


def write_archive(campaign: Campaign, file: IO[bytes], *, with_drafts: bool) -> None:
    exporting.export(campaign, file, _leaderboards, with_drafts=with_drafts)


def _leaderboards(campaign: Campaign) -> Iterator[tuple[str, str]]:
    """Yield the path and CSV of each leaderboard, as organisers see it. Numbers keep similar names apart."""
    role = Role(campaign, is_organiser=True)
    for track in campaign.tracks.select_related("live_board"):
        if (board := track.live_board) is None:
            continue
        choices = product(enumerate(track.phases(), 1), enumerate(board.views, 1), track.kind.measures)
        for (phase_number, phase), (view_number, view), measure in choices:
            selection = Selection(board, phase, view, measure, measure.ranked_by, runs_that_count(phase))
            if places := Ranking(selection):
                folder = f"leaderboards/{track.slug}/{phase_number}-{safe_name(phase.name)}"
                text = leaderboard_files.as_csv(selection, entries.rows(role, selection, places))
                yield f"{folder}/{view_number}-{safe_name(view.name)}-{measure.name}.csv", f"\ufeff{text}"
