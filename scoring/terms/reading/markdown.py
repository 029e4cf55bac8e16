"""This module rewrites the rows of a Markdown table as lines with tabs between their cells."""

import re

_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+")


def with_tabs(lines: list[str]) -> tuple[list[str], list[int]]:
    """Return the lines, which keep their numbers, and the numbers of those that head a table."""
    rewritten, headings, is_in_table = list(lines), [], False
    for at, line in enumerate(lines):
        if "|" not in line:
            is_in_table = False
        elif at and "|" in lines[at - 1] and _RULE.fullmatch(line):
            if not is_in_table:
                rewritten[at - 1] = _row(lines[at - 1].replace("*", ""))
                headings.append(at)
            rewritten[at], is_in_table = "", True
        elif is_in_table:
            rewritten[at] = _row(line)
    return rewritten, headings


def _row(line: str) -> str:
    cells = line.strip().replace("\t", " ").replace("|", "\t").replace("\\\t", "|")
    return cells.removeprefix("\t").removesuffix("\t").strip(" ")
