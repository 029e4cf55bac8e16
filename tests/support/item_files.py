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


def examples_of_the_method():
    """The derived file and the result file that the method's description shows."""
    text = (SHARED / "sources/challenge-method.fr.txt").read_text()
    found = re.findall(r"^=+\n.*?</2\.1>", text, re.DOTALL | re.MULTILINE)
    return [Source(f"example-{number}.txt", each.encode()) for number, each in enumerate(found, 1)]
