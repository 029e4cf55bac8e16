"""Testing every pair of 30 HAREM runs, against scoring them in one process that reads the gold once."""

import random
import re

from scoring.harem import KIND
from scoring.notes import Notes
from scoring.significance import RESAMPLES, resamples_for
from scoring.significance.bootstrap import difference_intervals
from scoring.significance.items import f_from_sums
from scoring.significance.packing import pack, unpack
from scoring.significance.randomisation import p_values
from scoring.sources import Source
from tests.benchmarks.harem import GOLD, RUN
from tests.benchmarks.timing import Ratio, median_seconds

RUNS = 30


def ratios():
    if not GOLD.exists():
        print("skip   significance: the reference data in ../shared is not distributed")
        return
    options = KIND.values({})
    reference = KIND.read_reference({"gold": [Source.from_path(GOLD)]}, options, Notes())
    views, sources = KIND.views(reference), [thinned(seed) for seed in range(RUNS)]

    def each_run(method):
        return [method(reference, KIND.read_run(source, options, Notes()), views, options) for source in sources]

    packed = list(map(pack, each_run(KIND.count_items)))

    def stored():
        return [unpack(each, views[0].name, KIND.headline.ranking_key) for each in packed]

    actions = {
        "scoring": lambda: each_run(KIND.score),
        "tests": lambda: p_values(stored(), f_from_sums, RESAMPLES),
        "holm": lambda: p_values(stored(), f_from_sums, resamples_for(RUNS)),
        "intervals": lambda: difference_intervals(stored(), f_from_sums),
    }
    seconds = median_seconds(actions, rounds=3)
    for name, label, target in (
        ("tests", f"{RESAMPLES:,} resamples", 1),
        ("holm", f"the {resamples_for(RUNS):,} resamples of a leaderboard", None),
        ("intervals", "the interval of the difference", None),
    ):
        yield Ratio(f"{label} for each pair of {RUNS} runs, against scoring", seconds[name], seconds["scoring"], target)


def thinned(seed):
    """The same run without up to a tenth of its entities."""
    chance = random.Random(seed)

    def kept(entity):
        return entity[1] if chance.random() < seed / RUNS / 10 else entity[0]

    return Source(f"{seed}.xml", re.sub(rb"<EM\b[^>]*>(.*?)</EM>", kept, RUN.read_bytes(), flags=re.DOTALL))
