"""Deadline night on loopback, with real processes in both modes, and runs of the size of HAREM's golden collection."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count, cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Event

import requests

from tests.benchmarks.timing import Figure, median_seconds
from tests.support.harem import collection
from tests.support.live_site import Entrant, live_site
from tests.support.processes import joute, wait_until

TEAMS, QUOTA, GREEDY_TEAMS, READERS, MINUTE = 50, 4, 10, 20, 60
BURST = 40
PAGE_POLL_SECONDS = 0.5
CATEGORIES = ("PESSOA", "LOCAL", "ORGANIZACAO", "TEMPO", "VALOR")
_seeds = count(1)


def annotated(seed, error_rate):
    """130 documents of 600 words, with 7,800 entities."""
    dice = random.Random(seed)

    def sentence(number):
        category = dice.choice(CATEGORIES) if dice.random() < error_rate else CATEGORIES[number % len(CATEGORIES)]
        return f"Depois da feira {number} todos falavam muito de [Vale Nome{number}/{category}]."

    return collection({f"doc-{name}": " ".join(map(sentence, range(60))) for name in range(130)}).data


GOLD = annotated(0, 0)


def new_run():
    return annotated(next(_seeds), 0.3)


def ratios():
    for mode in ("embedded", "servers"):
        with site_in(mode, teams=TEAMS, quota=QUOTA) as site, ExitStack() as stack:
            if site.redis:
                stack.enter_context(site.new_worker())
            yield from named(mode, last_minute(site))
        with site_in(mode, teams=2) as site:
            yield from named(mode, idle_latency(site))
            yield from named(mode, burst(site))
            if site.redis:
                yield from named(mode, throughput(site))


@contextmanager
def site_in(mode, **campaign):
    with TemporaryDirectory() as folder, live_site(Path(folder), mode, GOLD, kind="harem", **campaign) as site:
        yield site


def named(mode, figures):
    return (Figure(f"{mode}, {name}", *rest) for name, *rest in figures)


def last_minute(site):
    """Each team uses its quota, and some send two runs too many along with their last. Then the deadline passes."""
    last_turn = (QUOTA - 1) * TEAMS
    schedule = [
        (turn * (MINUTE - 1) / (TEAMS * QUOTA), site.entrants[turn % TEAMS], new_run())
        for turn in range(TEAMS * QUOTA)
        for _ in range(3 if last_turn <= turn < last_turn + GREEDY_TEAMS else 1)
    ]
    start, is_over = time.time() + 10, Event()
    # A deadline names its last minute.
    closing = f"Phase.objects.update(deadline={datetime.fromtimestamp(start, UTC).isoformat()!r})"
    assert joute("manage", "shell", "--command", closing, **site.environment).returncode == 0

    def send(delay, entrant, content):
        time.sleep(max(0, start + delay - time.time()))
        return entrant.send(content)

    with ThreadPoolExecutor(len(schedule) + READERS) as pool:
        readers = [pool.submit(poll_the_leaderboard, site, is_over) for _ in range(READERS)]
        try:
            answers = list(pool.map(send, *zip(*schedule, strict=True)))
            late = send(MINUTE + 1, site.entrants[0], new_run())
            backlog = site.unfinished_jobs()
            for entrant in site.entrants:
                wait_until(lambda: has_finished(entrant), "the backlog", seconds=900, pause=1)  # noqa: B023
            drained_at = time.time()
        finally:
            is_over.set()
        pages = [page for reader in readers for page in reader.result()]
    stored = {(run["team_id"], run["number"]): run for entrant in site.entrants for run in entrant.runs()}
    accepted = [(run["team_id"], run["number"]) for run in (each.json() for each in answers if each.status_code == 201)]
    scored = sum(key in stored and stored[key]["score"] is not None for key in accepted)
    used = Counter(team for team, _ in stored)
    yield f"of {TEAMS * QUOTA} uploads in time and within quota, those with no score", TEAMS * QUOTA - scored, 0
    yield "runs beyond a quota", sum(max(0, each - QUOTA) for each in used.values()), 0
    yield "late uploads that were not refused as late", int("deadline" not in late.text), 0
    errors = sum(each.status_code not in (201, 409) for each in answers) + sum(not page.ok for page in pages)
    yield f"errors in {len(answers)} uploads and {len(pages)} leaderboard pages", errors, 0
    yield "jobs left just after the deadline", backlog
    yield "seconds from the deadline to the last score", drained_at - start - MINUTE
    for name, responses in (("an upload", answers), ("a leaderboard page", pages)):
        seconds = [each.elapsed.total_seconds() for each in responses]
        yield f"seconds to answer {name}, median", median(seconds)
        yield f"seconds to answer {name}, longest", max(seconds)


def poll_the_leaderboard(site, is_over):
    with requests.Session() as session:
        session.trust_env, pages = False, []
        while not is_over.wait(1):
            pages.append(session.get(f"{site.url}/c/night/tracks/main/", timeout=120))
    return pages


def has_finished(entrant):
    return all(run["state"] in ("done", "failed") for run in entrant.runs())


def idle_latency(site):
    """From the upload's acknowledgement to the score, asking as often as the run's page does."""
    entrant, gold, run = site.entrants[0], site.folder / "gold.xml", site.folder / "run.xml"
    gold.write_bytes(GOLD)
    run.write_bytes(new_run())
    own = median_seconds({"scorer": lambda: joute("score", "harem", "--gold", gold, run).check_returncode()}, 5)
    waits = []
    for _ in range(10):
        settle(site)
        uploaded = entrant.upload(new_run())
        start = time.perf_counter()
        assert entrant.outcome(uploaded, pause=PAGE_POLL_SECONDS)["state"] == "done"
        waits.append(time.perf_counter() - start)
    yield "seconds that the scorer takes by itself", own["scorer"]
    yield "seconds more until the score shows on an idle site, longest of 10", max(waits) - own["scorer"], 1


def burst(site):
    """One team sends many runs at once, with several tokens. Another sends one when they have all been acknowledged."""
    greedy, modest = site.entrants
    runs, own = [new_run() for _ in range(BURST)], new_run()
    settle(site)
    with ThreadPoolExecutor(8) as pool:
        senders = cycle(replace(greedy, token=token) for token in greedy.other_tokens)
        list(pool.map(Entrant.upload, senders, runs))
    uploaded = modest.upload(own)
    before = waiting(greedy)
    modest.outcome(uploaded, pause=0.05)
    yield f"runs of a burst of {BURST} that wait when another team’s arrives", before
    yield "of those, how many are scored before it", before - waiting(greedy), 4


def waiting(entrant):
    return sum(run["state"] in ("queued", "running") for run in entrant.runs())


def throughput(site):
    settle(site)
    site.worker.stop()
    for workers in (1, 2):
        last = [site.entrants[0].upload(new_run()) for _ in range(BURST)][-1]
        with ExitStack() as stack:
            for _ in range(workers):
                stack.enter_context(site.new_worker())
            wait_until(lambda: waiting(site.entrants[0]) < BURST - 4, "the workers to warm up", pause=0.5)
            left, start = waiting(site.entrants[0]), time.perf_counter()
            wait_until(lambda: site.entrants[0].look_at(last)["state"] == "done", "the runs", 300, 0.25)  # noqa: B023
            yield (
                f"runs scored a minute by {workers} worker(s)",
                left / (time.perf_counter() - start) * MINUTE,
            )
            settle(site)


def settle(site):
    """Until the statistics are done too, which a sweep asks for within five seconds."""
    while wait_until(lambda: not site.unfinished_jobs(), "an idle site", seconds=900, pause=0.5):
        time.sleep(6)
        if not site.unfinished_jobs():
            return
