"""Time and memory at ten times the usual size, for each reader that no other benchmark covers."""

import gc
import json
import time
import tracemalloc
from functools import partial

from django.db import transaction

from tests.benchmarks.timing import Growth
from tests.support import make
from tests.support.archives import kept, load, records, sealed
from tests.support.readers import READERS, zipped

TARGET = 13
TERMS, DOCUMENTS, ITEMS = 5000, 1040, 1200
USUAL_SIZES = {
    **dict.fromkeys(["term list", "zipped term list", "TermoStat", "term table", "term workbook"], TERMS),
    **dict.fromkeys(["TBX", "annotations", "sets", "numbers"], TERMS),
    **dict.fromkeys(["CoNLL", "spans"], DOCUMENTS),
    **dict.fromkeys(["INIT", "DERIVE", "RESULT", "zipped campaign", "utterances"], ITEMS),
    **dict.fromkeys(["derived sheet", "review workbook", "verdicts", "outputs"], ITEMS),
    **dict.fromkeys(["taxonomy", "classes"], 100),
    "masks": 15,
}


def ratios():
    for name, size in USUAL_SIZES.items():
        reader = READERS[name]
        yield growth(name, *(partial(reader.read, reader.sample(size * times)) for times in (1, 10)))
    importer = make.user("importer")
    yield growth("campaign archive", *(partial(try_out, archive(ITEMS * times), importer) for times in (1, 10)))


def growth(name, usual, larger):
    usual()  # for its imports
    # Both sides do the same work and take turns, so that a busy moment slows them alike.
    rounds = [(processor_seconds(usual, 10) / 10, processor_seconds(larger, 1)) for _ in range(3)]
    once, tenfold = map(min, zip(*rounds, strict=True))
    return Growth(name, tenfold / once, peak_bytes(larger) / peak_bytes(usual), TARGET)


def processor_seconds(action, times):
    gc.freeze()  # or the larger one would pay for walking all that Django has loaded
    start = time.process_time()
    for _ in range(times):
        action()
    seconds = time.process_time() - start
    gc.unfreeze()
    return seconds


def peak_bytes(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def archive(size):
    """The challenge that the tests keep, with that many more reviews."""
    files = kept("challenge")
    last = records(files, "reviews")[-1]
    more = "".join(f"{json.dumps(last | {'id': last['id'] + number})}\n" for number in range(1, size + 1))
    return zipped(sealed(files | {"records/reviews.jsonl": files["records/reviews.jsonl"] + more.encode()}))


def try_out(data, importer):
    with transaction.atomic():
        load(data, importer)
        transaction.set_rollback(True)
