"""Challenge files for tests."""

import re

from scoring.sources import Source
from tests.support.needs import SHARED

RULE = "=" * 40


def header(kind="DERIVE", system="RAIL", team="RIV", version=1, more=()):
    lines = [f"FICHIER RESULTAT : RESULT_{system}_{team}.TXT"] * (kind == "RESULT")
    if kind != "INIT":
        lines += [f"FICHIER TEST : DERIVE_{system}_{team}.TXT", f"CONCEPTEUR TEST : Writers {team} ({team})"]
        lines += [f"VERSION : {version}", f"DATE : 0{version}/04/2001"]
    lines += [f"FICHIER INITIAL : INIT_{system}.TXT", f"CONCEPTEUR SYSTEME : Makers of {system} (LAB{system})", *more]
    return "\n".join([RULE, *lines, RULE, ""])


def item_file(kind, *items, name=None, **fields):
    return Source(name or f"{kind.lower()}.txt", (header(kind, **fields) + "\n".join(items)).encode())


def results(verdicts, **fields):
    """For each label, one sign for each initial utterance: 1, 0, p for partial, ? for unjudged, and - for none."""
    tags = {"1": "<RES=1>", "0": "<RES=0>", "p": "<RES=0 ERR=[partiel]>", "?": ""}
    items = [
        f"<{initial}.{number}> text {initial} {number} [{labels}] {tags[sign]}</{initial}.{number}>"
        for number, (labels, signs) in enumerate(verdicts.items(), 1)
        for initial, sign in enumerate(signs, 1)
        if sign in tags
    ]
    return item_file("RESULT", *items, **fields)


def examples_of_the_method():
    """The derived file and the result file that the method's description shows."""
    text = (SHARED / "sources/challenge-method.fr.txt").read_text()
    found = re.findall(r"^=+\n.*?</2\.1>", text, re.DOTALL | re.MULTILINE)
    return [Source(f"example-{number}.txt", each.encode()) for number, each in enumerate(found, 1)]
