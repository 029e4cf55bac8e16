"""The runs of a ranking on the command line: their files, and the names that they are shown under."""

import re
from collections.abc import Iterable
from pathlib import Path

from scoring.notes import Notes, excerpt, refusal, translatable
from scoring.reading import read_lines
from scoring.report import Report, ranked
from scoring.sources import Source, is_clutter


def run_paths(arguments: Iterable[str]) -> list[str]:
    """A folder stands for its files, at any depth. Raises UnusableInputError."""
    paths: list[str] = []
    for argument in arguments:
        if not (folder := Path(argument)).is_dir():
            paths.append(argument)
        elif files := [each for each in sorted(folder.rglob("*")) if _is_run(each, folder)]:
            paths += map(str, files)
        else:
            raise refusal("empty-folder", translatable("The folder holds no file."), argument)
    return list(dict.fromkeys(paths))


def named(reports: list[Report], table: Source) -> list[Report]:
    """Raises UnusableInputError, so that no run is published under its file's name by mistake."""
    notes = Notes()
    names = _read_names(table, notes)
    renamed = []
    for report in reports:
        path = Path(report.run)
        if own := next((key for key in (str(path), path.name, path.stem) if key in names), None):
            renamed.append(report._replace(run=names[own]))
        elif folder := next((part for part in reversed(path.parts) if part in names), None):
            renamed.append(report._replace(run=f"{names[folder]} ({path.stem})"))
        else:
            notes.problem("unnamed-run", translatable("No line names the run %(run)s."), table.name, run=report.run)
    notes.stop_at_problems()
    return renamed


def anonymous(reports: list[Report]) -> list[Report]:
    """Numbered from best to worst, and without the notes that name or quote their files."""
    best_first = (report for _, report in ranked(reports, next(iter(reports[0].views))))
    return [each._replace(run=f"Run {number}", facts=[], warnings=[]) for number, each in enumerate(best_first, 1)]


def _is_run(path: Path, folder: Path) -> bool:
    return path.is_file() and not any(map(is_clutter, path.relative_to(folder).parts))


def _read_names(table: Source, notes: Notes) -> dict[str, str]:
    names: dict[str, str] = {}
    for number, line in enumerate(read_lines(table, notes), 1):
        cells = [cell.strip(' "\t;,') for cell in re.split("\t" if "\t" in line else "[;,]", line, maxsplit=1)]
        if len(cells) == 2 and all(cells) and names.setdefault(cells[0], cells[1]) == cells[1]:
            continue
        if any(cells):
            template = translatable("“%(text)s” should be a new run’s file or folder, a tab or a comma, and a name.")
            notes.problem("bad-name", template, table.name, number, text=excerpt(line))
    return names
