"""The end of `joute run`: its results file, its analysis and its exit status."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from campaign.cli.offline_run import Run
from scoring.challenge import run_warnings
from scoring.challenge.classes import read_classes
from scoring.challenge.comparison import pairs_of
from scoring.challenge.contents import Contents
from scoring.challenge.items import Verdict
from scoring.challenge.report import FORMATS
from scoring.challenge.result_rows import ResultRow, as_json_lines
from scoring.challenge.study import Study, study, study_of_rows
from scoring.cli.terminal import print_warnings
from scoring.notes import Notes
from scoring.reports.tables import plain_line
from scoring.sources import Source

COMPLETE, FAILED, REGRESSED, INTERRUPTED = 0, 1, 3, 130
_REGRESSIONS_SHOWN = 10


class RunReport:
    """It reads its own inputs before the system is called, so that a mistake in them costs no run."""

    def __init__(self, args: argparse.Namespace, before: Contents, ignored: Sequence[str], notes: Notes) -> None:
        self._args, self._notes = args, notes
        self._classes = read_classes(Source.from_path(args.classes), notes) if args.classes else {}
        self._earlier = study(before, {}, is_lenient=args.lenient, ignored=ignored) if args.against else None

    def print(self, subject: str, run: Run, results: Sequence[ResultRow], *, has_failed: bool = False) -> int:
        """Save and analyse the results, and return the exit status."""
        args, notes, earlier = self._args, self._notes, self._earlier
        is_saved = not args.out or save_results(results, Path(args.out))
        run_warnings.warn_of_results(results, notes)
        result = study_of_rows(subject, results, self._classes, notes, is_lenient=args.lenient)
        result = replace(result, earlier=(earlier.subject, earlier.analysis)) if earlier else result
        sys.stdout.write(FORMATS[args.format](result))
        sys.stdout.flush()
        print_warnings(notes.warnings)
        own_status = COMPLETE if is_saved and not has_failed else FAILED
        statuses = [_tell_of_calls(run, results), _tell_of_regressions(result), own_status]
        return next((status for status in (INTERRUPTED, FAILED, REGRESSED) if status in statuses), COMPLETE)


def save_results(results: Sequence[ResultRow], path: Path) -> bool:
    try:
        path.write_text(as_json_lines(results), encoding="utf-8")
    except OSError as error:
        print(f"{path}: The results cannot be written ({error.strerror}).", file=sys.stderr)
        return False
    return True


def _tell_of_calls(run: Run, results: Sequence[ResultRow]) -> int:
    if failed := sum(bool(reply.failure) for reply in run.replies.values()):
        print(
            f"joute: {failed} of {len(run.replies)} calls failed. With --out, each note gives the cause.",
            file=sys.stderr,
        )
    if run.is_interrupted:
        done = sum(row.has_output for row in results)
        print(f"joute: Interrupted, with outputs for {done} of {len(results)} utterances.", file=sys.stderr)
    return INTERRUPTED if run.is_interrupted else FAILED if failed else COMPLETE


def _tell_of_regressions(result: Study) -> int:
    if result.earlier is None:
        return COMPLETE
    name, analysis = result.earlier
    if not (pairs := pairs_of(analysis, result.analysis)):
        print(f"{name}: No utterance is judged both there and in this run, so nothing was compared.", file=sys.stderr)
        return FAILED
    regressed = [new for old, new, _ in pairs if old.status == Verdict.CORRECT != new.status]
    if regressed:
        print(f"joute: Correct in {name}, and no longer: {len(regressed)}.", file=sys.stderr)
    for case in regressed[:_REGRESSIONS_SHOWN]:
        print(plain_line(f"  {case.id}  {case.text}  ({case.note})"), file=sys.stderr)
    return REGRESSED if regressed else COMPLETE
