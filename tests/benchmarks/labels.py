"""A million labels in another order than the gold's, against pandas with scikit-learn. Each is a whole process."""

import json
import subprocess
import sys
from functools import partial
from math import isclose
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import Growth, Peak, Ratio, median_seconds
from tests.support.processes import JOUTE

ROWS = 1_000_000
CLASSES = ["anger", "disgust", "fear", "joy", "sadness", "surprise"]

# The labels become integers first, since scikit-learn is many times slower on texts.
BASELINE = """
import sys
import pandas as pd
from sklearn import metrics
gold, run = (pd.read_csv(path, dtype=str) for path in sys.argv[1:])
both = gold.merge(run, on="id", validate="one_to_one")
classes = pd.Index(both.label_x.unique())
expected, given = classes.get_indexer(both.label_x), classes.get_indexer(both.label_y)
metrics.matthews_corrcoef(expected, given), metrics.confusion_matrix(expected, given)
print(metrics.classification_report(expected, given, output_dict=True)["macro avg"]["f1-score"])
"""
# A child's peak starts from its parent's size, so a small process starts the one that is measured.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def written(folder, size):
    chance = Random(1)
    gold = [(f"item-{number:07}", chance.choice(CLASSES)) for number in range(size)]
    run = [(name, label if chance.random() < 0.7 else chance.choice(CLASSES)) for name, label in gold]
    chance.shuffle(run)
    paths = [Path(folder, f"{name}-{size}.csv") for name in ("gold", "run")]
    for path, rows in zip(paths, (gold, run), strict=True):
        path.write_text("id,label\n" + "".join(f"{name},{label}\n" for name, label in rows))
    return paths


def output(command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def ratios():
    with TemporaryDirectory() as folder:
        large, small = written(folder, ROWS), written(folder, ROWS // 10)
        score = [JOUTE, "score", "labels", "--format", "json", "--gold"]
        commands = {
            "large": [*score, *large],
            "small": [*score, *small],
            "pandas": [sys.executable, "-c", BASELINE, *large],
        }
        ours = json.loads(output(commands["large"]))["metrics"]["overall.macro_f1"]
        assert isclose(ours, float(output(commands["pandas"])))
        seconds = median_seconds({name: partial(output, command) for name, command in commands.items()}, rounds=3)
        peaks = {name: float(output([sys.executable, "-c", PEAK, *commands[name]])) for name in ("large", "small")}
    yield Ratio("a million labels, against pandas with scikit-learn", seconds["large"], seconds["pandas"], 1)
    yield Peak("a million labels", peaks["large"], 500)
    yield Growth("ten times the labels", seconds["large"] / seconds["small"], peaks["large"] / peaks["small"], 12)
