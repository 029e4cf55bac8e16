"""What `joute run` costs for each of 10,000 utterances, start and report included, with an idle system."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import Figure, median_seconds
from tests.support.processes import joute

UTTERANCES, INITIALS = 10_000, 200
SYSTEM = """
import json, sys

def parse(text):
    return {"intent": text[-1], "slots": {"to": text[-3:], "day": text[0]}, "confidence": 0.5}

if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(parse(json.loads(line)["text"])))
"""


def ratios():
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "idle.py").write_text(SYSTEM)
        (folder / "set.jsonl").write_text("".join(f"{json.dumps(line(number))}\n" for number in range(UTTERANCES)))

        def run(*system):
            done = joute("run", "set.jsonl", *system, "--out", "results.jsonl", cwd=folder)
            assert f"2000 failed of {UTTERANCES} judged" in done.stdout, done.stderr

        actions = {
            "a function": lambda: run("--python", "idle:parse"),
            "a command": lambda: run("--command", f"{sys.executable} idle.py"),
        }
        for way, seconds in median_seconds(actions, rounds=3).items():
            yield Figure(f"joute run with {way}, in ms for each utterance", 1000 * seconds / UTTERANCES, 1)


def line(number):
    own, initial = divmod(number, INITIALS)
    initial_text = f"un aller simple demain matin pour la gare {initial:03}"
    text = f"{'une' if own % 5 else 'euh'} {own} {initial_text}"
    return {"id": f"RIV/{initial}.{own}", "text": text, "labels": [f"LABEL {own % 11}"], "initial_text": initial_text}
