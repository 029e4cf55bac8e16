"""This module finds the run files that a command names, and chooses the names that they are shown under."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from scoring.formats.text import read_lines
from scoring.formats.zips import is_clutter
from scoring.notes import Notes, excerpt, refusal, translatable, with_reading_doubts
from scoring.reports.report import Report, ranked
from scoring.sources import Source

# A row of headings is skipped, since “run, name” would otherwise give a name to the file run.xml.
_HEADINGS = ("name", "nom", "nome", "team", "équipe", "equipa", "equipe", "participant", "participante")


def run_paths(arguments: Iterable[str], others: Iterable[str | Path] = ()) -> list[str]:
    """Expand each folder into its files at any depth, except `others`. Raise UnusableInputError if it has none."""
    left_out = {Path(path).resolve() for path in others}
    paths: list[str] = []
    for argument in arguments:
        if not (folder := Path(argument)).is_dir():
            paths.append(argument)
        elif files := [path for path in sorted(folder.rglob("*")) if _is_run(path, folder, left_out)]:
            paths += map(str, files)
        else:
            raise refusal("empty-folder", translatable("The folder holds no run."), argument)
    return list(dict.fromkeys(paths))


def named(reports: list[Report], table: Source) -> list[Report]:
    """Name the runs from the table. Raise UnusableInputError for an unlisted run, so that no file name is published."""
    notes = Notes()
    names = _read_names(table, notes)
    shown: dict[str, str] = {}
    for report in reports:
        if key := next((key for key in _keys(Path(report.run)) if key in names), None):
            shown[report.run] = names[key]
        else:
            template = translatable("No line names %(run)s. Add its file or folder, a tab or a comma, and a name.")
            notes.problem("unnamed-run", template, table.name, run=report.run)
    with with_reading_doubts(notes):
        notes.stop_at_problems()
    counts = Counter(shown.values())
    shown |= {run: f"{name} ({Path(run).name})" for run, name in shown.items() if counts[name] > 1}
    return [report._replace(run=shown[report.run]) for report in reports]


def anonymous(reports: list[Report]) -> list[Report]:
    """Number the runs from best to worst, and drop the notes, which name or quote their files."""
    best_first = (report for _, report in ranked(reports, next(iter(reports[0].views))))
    return [each._replace(run=f"Run {number}", facts=[], warnings=[]) for number, each in enumerate(best_first, 1)]


def _is_run(path: Path, folder: Path, left_out: set[Path]) -> bool:
    inside = path.relative_to(folder)
    is_left_out = any((folder / part).resolve() in left_out for part in (inside, *inside.parents[:-1]))
    return path.is_file() and not is_left_out and not any(map(is_clutter, inside.parts))


def _keys(run: Path) -> list[Path]:
    """Return what a table may call a run, the most exact first: an end of its path, its stem, or a folder's path."""
    paths = (run, run.parent / run.stem, *run.parents)
    return [Path(*path.parts[start:]) for path in paths for start in range(len(path.parts))]


def _read_names(table: Source, notes: Notes) -> dict[Path, str]:
    names: dict[Path, str] = {}
    for number, line in enumerate(read_lines(table, notes), 1):
        cells = _cells(line)
        if len(cells) > 2:
            template = translatable("“%(text)s” has more than a run and its name. Put a name with commas in quotes.")
            notes.problem("bad-name", template, table.name, number, text=excerpt(line))
        elif len(cells) < 2 or (not names and cells[1].lower() in _HEADINGS):
            continue
        elif names.setdefault(Path(cells[0]), cells[1]) != cells[1]:
            template = translatable("“%(text)s” has another name on an earlier line. Keep one.")
            notes.problem("bad-name", template, table.name, number, text=excerpt(cells[0]))
    return names


def _cells(line: str) -> list[str]:
    """Return the line's non-empty cells."""
    import csv

    unquoted = re.sub('"[^"]*"', "_", line).strip()
    separator = re.search("\t", unquoted) or re.search("[;,]", unquoted)
    try:
        cells = next(csv.reader([line], delimiter=separator[0] if separator else "\t", skipinitialspace=True))
    except csv.Error:  # a cell of absurd length
        return [line]
    return [cell.strip() for cell in cells if cell.strip()]
