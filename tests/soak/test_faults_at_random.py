"""Faults strike at any moment while teams keep uploading, with the real scorer and the default lease."""

import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from threading import Event

import pytest
import requests
from redis import Redis

from tests.support.live_site import live_site
from tests.support.processes import wait_until

pytestmark = [pytest.mark.soak, pytest.mark.journey]

FAULTS = 20


def outage(service, how):
    def strike(seconds):
        service.stop(how)
        time.sleep(seconds)
        service.start()

    return strike


def freeze(service):
    def strike(seconds):
        with service.frozen():
            time.sleep(seconds)

    return strike


def faults_of(site):
    faults = [outage(site.web, signal.SIGKILL), outage(site.web, signal.SIGTERM), freeze(site.worker)]
    if site.redis:
        faults += [outage(site.worker, signal.SIGKILL), outage(site.database, signal.SIGQUIT)]
        faults += [outage(site.redis, signal.SIGKILL), freeze(site.redis)]
        faults += [lambda _seconds: Redis.from_url(site.redis.url).flushall()]
    return faults


def keep_uploading(entrant, is_over):
    """Like `joute submit`, it sends a file again until the site acknowledges it."""

    def acknowledged(content):
        with suppress(requests.RequestException):
            response = entrant.send(content)
            assert response.status_code in (200, 201, 503), response.text
            return response.ok and response.json()["number"]

    numbers, serials = [], count()
    while not is_over.wait(3):
        content = f"ruche\ncouvain\nabeille\nalvéole{next(serials)}\n".encode()
        numbers.append(wait_until(lambda: acknowledged(content), "the site", seconds=180, pause=0.5))  # noqa: B023
    return numbers


@pytest.mark.parametrize("mode", ["embedded", "servers"])
def test_each_acknowledged_upload_has_one_score_within_a_minute_of_the_last_fault(mode, tmp_path):
    dice, is_over = random.Random(0), Event()
    with live_site(tmp_path, mode, b"ruche\ncouvain\ncire\nenfumoir\n", teams=3) as site, ThreadPoolExecutor() as pool:
        uploading = [pool.submit(keep_uploading, entrant, is_over) for entrant in site.entrants]
        try:
            for strike in dice.choices(faults_of(site), k=FAULTS):
                time.sleep(dice.uniform(3, 8))
                strike(dice.choice([0, 1, 3, 3, 30]))
        finally:
            is_over.set()
        acknowledged = [each.result() for each in uploading]

        def finished_runs():
            runs = [entrant.runs() for entrant in site.entrants]
            return all(run["state"] in ("done", "failed") for own in runs for run in own) and runs

        for numbers, runs in zip(acknowledged, wait_until(finished_runs, "the last score", pause=1), strict=True):
            assert len(numbers) > FAULTS / 2
            assert sorted((run["number"], run["score"]) for run in runs) == [(number, 0.5) for number in numbers]
