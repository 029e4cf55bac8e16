"""The scoring of several runs against one reference, which the command line and `import joute` share."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from scoring.kinds.contract import ReferenceFiles, finite
from scoring.kinds.options import Options, Scope
from scoring.kinds.registry import AnyKind
from scoring.notes import Note, Notes, about_file, catch_problems, raise_if_problems
from scoring.reports.report import Report
from scoring.sources import Source


class Scored(NamedTuple):
    report: Report
    reference: Any
    run: Any


def score_runs(
    kind: AnyKind,
    load_reference: Callable[[], ReferenceFiles],
    runs: Mapping[str, Callable[[], Source]],
    options: Options,
    *,
    with_tables: bool,
) -> Iterator[Scored]:
    """Yield each run as it is scored. At the end, raise UnusableInputError with the problems of every file."""
    problems: list[Note] = []
    reference, reference_notes = None, Notes()
    with catch_problems(problems):
        files = load_reference()
        kind.own_view(files, options)
        reference = kind.read_reference(files, kind.values(options, Scope.MEASURE), reference_notes)
        signature, views = kind.signature(files, options), kind.views(reference)

    for name, load in runs.items():
        with catch_problems(problems):
            notes, source = Notes(), load()
            notes.take(reference_notes)
            run = kind.read_run(source, options, notes)
            if reference is not None:
                with about_file(source.name):
                    kind.check_alone(reference, run, options, notes)
            if not problems:
                metrics = kind.score(reference, run, views, options)
                by_view = {view: finite(metrics[view.name]) for view in views}
                tables = kind.tables(reference, run, options) if with_tables else {}
                report = Report(
                    kind.with_options(options), name, signature, by_view, notes.facts, notes.warnings, tables
                )
                yield Scored(report, reference, run)
    raise_if_problems(problems)
