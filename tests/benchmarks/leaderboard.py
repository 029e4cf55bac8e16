"""Whole requests on a term track of 10,000 runs, against the same on one of 100."""

from datetime import timedelta
from functools import partial
from random import Random

from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from campaign.models import Board, ItemCounts, Job, Membership, Score, Track
from tests.benchmarks.timing import Ratio, median_seconds
from tests.support import boards, make
from tests.support.api import token_of

SIZES = (100, 10_000)
# For a number of runs: the teams, and the systems of each. Every first page is full at both sizes.
SHAPES = {"50 teams": lambda runs: (50, 1), "a system for each run": lambda runs: (max(50, runs // 10), 10)}
ROUNDS = 15


class Site:
    def __init__(self, slug, size, teams, systems):
        organiser, member = make.user(f"{slug}-organiser"), make.user(f"{slug}-member")
        self.campaign, self.chance = make.campaign(organiser, slug), Random(size)
        self.track, self.phase = self.campaign.tracks.get(), self.campaign.phases.get()
        self.versions = boards.versions(self.campaign, teams, systems)
        Membership.objects.create(campaign=self.campaign, team=self.versions[0].system.team, user=member)
        self.clients = {"visitor": Client(), "organiser": Client(), "member": Client()}
        self.clients["organiser"].force_login(organiser)
        self.clients["member"].force_login(member)
        self.clients["script"] = Client(headers={"authorization": f"Bearer {token_of(member)}"})
        arrivals = [
            (self.versions[n % len(self.versions)], self.phase.opens_at + timedelta(seconds=n)) for n in range(size)
        ]
        self.runs = boards.runs(self.track, self.phase, arrivals)
        self.score(self.track.live_board, self.runs)

    @transaction.atomic
    def score(self, board, runs, **job_fields):
        measures, view = self.track.kind.measures, board.views[0].name
        keys = [measure.key(metric) for measure in measures for metric in measure.metrics]
        scored = boards.evaluations(board, runs, state=Job.State.DONE, **job_fields)
        for evaluation in scored:
            Score.objects.bulk_create(
                Score(evaluation=evaluation, view=view, metric=key, value=round(self.chance.random(), 4))
                for key in keys
            )
        counting = Job.objects.bulk_create(
            Job(type=ItemCounts.JOB_TYPE, campaign=self.campaign, turn=0, state=Job.State.DONE, is_low_priority=True)
            for _ in scored
        )
        intervals = {view: {measure.ranking_key: [0.1, 0.9] for measure in measures}}
        ItemCounts.objects.bulk_create(
            ItemCounts(evaluation=evaluation, job=job, intervals=intervals)
            for evaluation, job in zip(scored, counting, strict=True)
        )

    def land_a_score(self):
        arrival = (self.chance.choice(self.versions), timezone.now())
        self.score(self.track.live_board, boards.runs(self.track, self.phase, [arrival]))

    def start_correction(self):
        """All runs but the last 50 are scored again."""
        live = self.track.live_board
        self.coming = Board.objects.create(
            track=self.track, number=2, scorer_version=live.scorer_version, stored_views=live.stored_views
        )
        self.score(self.coming, self.runs[:-50], is_background=True)
        self.waiting = boards.evaluations(self.coming, self.runs[-50:], is_background=True)

    def end_correction(self):
        for evaluation in self.waiting:
            values = {measure.ranking_key: self.chance.random() for measure in self.track.kind.measures}
            boards.finish(evaluation, self.coming.views[0].name, values)
        Board.objects.filter(pk=self.coming.pk).update(live_since=timezone.now())
        Track.objects.filter(pk=self.track.pk).update(live_board=self.coming)

    def limit_official_runs(self, limit):
        self.campaign.phases.update(official_runs=limit)

    def visit(self, who, address):
        url = address.format(campaign=self.campaign.get_absolute_url(), board=self.track.get_absolute_url())
        assert self.clients[who].get(url.replace("/api/c/", "/api/v1/campaigns/")).status_code == 200, url


def ratios():
    for number, (shape, of_size) in enumerate(SHAPES.items()):
        sites = [Site(f"board-{number}-{size}", size, *of_size(size)) for size in SIZES]
        for name, seconds, target in timings(sites):
            yield Ratio(f"{name}, {shape}, 10,000 runs against 100", seconds[1], seconds[0], target)


def timings(sites):
    def timed(name, who, address, target=3, before=None):
        actions = {}
        for size, site in enumerate(sites):
            if before:
                actions[size, "before"] = partial(before, site)
            actions[size] = partial(site.visit, who, address)
        return name, median_seconds(actions, ROUNDS), target

    def change(action, *arguments):
        for site in sites:
            action(site, *arguments)
        if connection.vendor == "postgresql":  # as autovacuum soon would
            connection.cursor().execute("VACUUM ANALYZE")

    change(Site.limit_official_runs, None)
    other_metric = sites[0].track.kind.headline.columns[1].name
    yield timed("each system’s best run", "visitor", "{board}")
    yield timed("all runs", "visitor", "{board}?runs=all")
    yield timed("sorted by another metric", "visitor", f"{{board}}?runs=all&sort={other_metric}")
    yield timed("the last page", "visitor", "{board}?runs=all&page=200")
    yield timed("the API’s leaderboard", "script", "/api{board}leaderboard?page_size=50")
    yield timed("the front page", "member", "{campaign}")
    yield timed("the organisers’ overview", "organiser", "{campaign}organise/")
    yield timed("an organiser’s home page", "organiser", "/")
    yield timed("a member’s home page", "member", "/")
    yield timed("the organisers’ list of runs", "organiser", "{campaign}runs/")
    yield timed("a team’s list of runs, which fills its page only at 10,000", "member", "{campaign}runs/", None)
    change(Site.limit_official_runs, 2)
    yield timed("official runs", "visitor", "{board}")
    yield timed("the organisers’ list of runs, with official ones", "organiser", "{campaign}runs/")
    change(Site.limit_official_runs, None)
    change(Site.start_correction)
    yield timed("during a correction", "visitor", "{board}")
    yield timed("the poll of its progress", "visitor", "{board}rescoring/")
    change(Site.end_correction)
    yield timed("after a correction", "visitor", "{board}")
    yield timed("after a correction, all runs", "visitor", "{board}?runs=all")
    change(lambda site: site.track.refresh_from_db())
    yield timed("after a correction, just after a new score", "visitor", "{board}", before=Site.land_a_score)
    change(Site.limit_official_runs, 2)
    yield timed("the same, official runs", "visitor", "{board}", before=Site.land_a_score)
