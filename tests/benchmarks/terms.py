"""A million candidates under the three rules, against scripts that only read, lower-case and intersect them."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import Ratio, median_seconds
from tests.support.processes import JOUTE

CANDIDATES = 1_000_000
REFERENCE_TERMS = 5000
SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in "aaeeiioouué"]

LIST_FLOOR = """
import sys
gold, run = (set(open(path, encoding="utf-8").read().lower().splitlines()) for path in sys.argv[1:])
print(len(gold & run))
"""
TABLE_FLOOR = r"""
import sys
gold = set(open(sys.argv[1], encoding="utf-8").read().lower().splitlines())
lines = open(sys.argv[2], encoding="latin-1").read().lower().splitlines()
print(len(gold & {form for line in lines[1:] for form in line.split("\t")[3].split("___")}))
"""


def made_up_terms(chance):
    """Of one to three words. Some have capitals, accents, a hyphen or an apostrophe, and a few come twice."""
    words = ["".join(chance.choices(SYLLABLES, k=chance.randint(2, 4))) for _ in range(CANDIDATES // 2)]
    for _ in range(CANDIDATES):
        term = chance.choices([" ", "-", " d'"], [8, 1, 1])[0].join(chance.choices(words, k=chance.randint(1, 3)))
        yield term.capitalize() if chance.random() < 0.1 else term


def termostat_lines(terms, chance):
    """As in real exports, a third of the lines have a second form, many scores are tied, and the best come first."""
    yield "Candidat de regroupement\tFréquence\tSpécificité\tVariantes orthographiques\tMatrice"
    scores = sorted((round(3 * chance.paretovariate(1.5), 2) for _ in terms), reverse=True)
    for term, score in zip(terms, scores, strict=True):
        variants = f"{term}___{term}s" if chance.random() < 1 / 3 else term
        yield f"{term}\t{chance.randint(2, 300)}\t{score}\t{variants}\tNom"


def ratios():
    chance = Random(1)
    terms = list(made_up_terms(chance))
    with TemporaryDirectory() as folder:
        gold, plain, table = (Path(folder, name) for name in ("gold.txt", "list.txt", "termostat.txt"))
        gold.write_text("\n".join(chance.sample(terms, REFERENCE_TERMS)), encoding="utf-8")
        plain.write_text("\n".join(terms), encoding="utf-8")
        table.write_text("\n".join(termostat_lines(terms, chance)), encoding="latin-1")
        for name, run, floor in (("a plain list", plain, LIST_FLOOR), ("a TermoStat table", table, TABLE_FLOOR)):
            commands = {
                "joute": [JOUTE, "score", "terms", "--gold", gold, run],
                "floor": [sys.executable, "-c", floor, gold, run],
            }
            actions = {
                each: partial(subprocess.run, command, check=True, capture_output=True)
                for each, command in commands.items()
            }
            seconds = median_seconds(actions, rounds=3)
            yield Ratio(f"a million candidates in {name}, against the floor", seconds["joute"], seconds["floor"], 10)
