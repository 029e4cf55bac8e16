"""`joute run`: call a system on a challenge's utterances, judge its outputs, and print the analysis of its failures."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from campaign.cli.offline_run import Run, needs_initial_output
from campaign.cli.systems import System, UnusableSystemError, add_system_arguments, system_from
from campaign.cli.systems.arguments import bounded
from scoring.challenge import run_warnings, sets
from scoring.challenge.classes import read_classes
from scoring.challenge.cli import add_report_arguments
from scoring.challenge.comparison import pairs_of
from scoring.challenge.contents import Contents, Expected
from scoring.challenge.derivations import LANGUAGES
from scoring.challenge.items import Verdict
from scoring.challenge.report import FORMATS
from scoring.challenge.result_rows import ResultRow, as_json_lines
from scoring.challenge.study import Study, study, study_of_rows
from scoring.challenge.uploads import read_upload
from scoring.cli.terminal import add_options, print_warnings
from scoring.kinds.options import ENCODING
from scoring.notes import UnusableInputError, refusal
from scoring.reports.tables import plain_line
from scoring.sources import Source

COMPLETE, FAILED, REGRESSED, INTERRUPTED = 0, 1, 3, 130
_MOST_REWRITES, _REGRESSIONS_SHOWN = 20, 10
_SET_HELP = "the approved set from the site, DERIVE files with their INIT file or, with --derive, initial utterances"
_STATUSES = "It exits with 1 if an input or a call failed, and with 3 if --against shows a regression."


def main(argv: list[str]) -> int:
    parser = _parser()
    args = parser.parse_intermixed_args(argv)
    system = system_from(parser, args)
    _check_arguments(parser, args)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a cancelled CI job keeps its work too
    try:
        with system:
            return _run_offline(system, args)
    except UnusableInputError as error:
        print(error, file=sys.stderr)
    except UnusableSystemError as error:
        print(f"joute: {error}", file=sys.stderr)
    except BrokenPipeError:  # as after `| head`
        os._exit(FAILED)
    except KeyboardInterrupt:
        return INTERRUPTED
    return FAILED


def _parser() -> argparse.ArgumentParser:
    description = "Call your system on a challenge's utterances, judge its outputs, and analyse its failures."
    parser = argparse.ArgumentParser(prog="joute run", description=description, epilog=_STATUSES)
    add = parser.add_argument
    add("files", nargs="+", metavar="SET", help=_SET_HELP)
    add("--derive", choices=LANGUAGES, help="rewrite the initial utterances by the rules of this language")
    add(
        "--rewrites",
        type=bounded(int, _MOST_REWRITES),
        metavar="N",
        help="with --derive, make up to this many for each utterance and phenomenon (default: 1)",
    )
    add("--out", metavar="RESULTS.jsonl", help="write each utterance's output and verdict to this file")
    add("--against", metavar="EARLIER.jsonl", help="compare with the results of an earlier version")
    add_options(parser, [ENCODING])
    add_system_arguments(parser)
    add_report_arguments(parser)
    return parser


def _check_arguments(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    if args.rewrites and not args.derive:
        parser.error("--rewrites goes with --derive")
    if args.out:
        out = Path(args.out)
        if out.resolve() in [Path(each).resolve() for each in args.files]:
            parser.error(f"--out would overwrite {out}, which holds the utterances")
        if out.is_dir() or not os.access(out if out.exists() else out.parent, os.W_OK):
            parser.error(f"--out: {out} cannot be written. Check its folder")


def _run_offline(system: System, args: argparse.Namespace) -> int:
    contents = read_upload(map(Source.from_path, args.files), Expected(is_set=True), args.encoding)
    notes, rows = contents.notes, sets.rows_of(contents)
    _check_set(contents, rows, args)
    classes = read_classes(Source.from_path(args.classes), notes) if args.classes else {}
    before = read_upload([Source.from_path(args.against)], Expected()) if args.against else Contents()
    ignored = list(dict.fromkeys([*args.ignore, *(key for row in rows for key in row.ignored)]))
    earlier = study(before, {}, is_lenient=args.lenient, ignored=ignored) if args.against else None

    run = Run(system, ignored)
    if args.derive:
        rows = _derive(run, contents, before.result_rows, ignored, args)
        run.call({}, rows, is_guarded=False)
    else:
        initials = {row.initial_text: row.id.initial for row in rows if needs_initial_output(row)}
        run.call(initials, rows, is_guarded=all(row.initial_text in initials for row in rows if row.meanings))
    results = list(map(run.result, rows))
    is_saved = not args.out or _save(results, Path(args.out))

    run_warnings.warn_of_initials(run.initial_outputs(), before.result_rows, ignored, notes)
    run_warnings.warn_of_results(results, notes)
    result = study_of_rows(system.name, results, classes, notes, is_lenient=args.lenient)
    result = replace(result, earlier=(earlier.subject, earlier.analysis)) if earlier else result
    sys.stdout.write(FORMATS[args.format](result))
    sys.stdout.flush()
    print_warnings(notes.warnings)
    statuses = [_tell_of_calls(run, results), _tell_of_regressions(result), COMPLETE if is_saved else FAILED]
    return next((status for status in (INTERRUPTED, FAILED, REGRESSED) if status in statuses), COMPLETE)


def _check_set(contents: Contents, rows: Sequence[ResultRow], args: argparse.Namespace) -> None:
    if args.derive and rows:
        raise refusal(
            "other-kind", "--derive takes initial utterances alone, and derived ones were given.", args.files[0]
        )
    if not args.derive and not rows:
        advice = "Give derived utterances too, with ids such as BIRCH/1.2, or add --derive and a language: "
        raise refusal(
            "other-kind", f"This holds only initial utterances. {advice}{', '.join(LANGUAGES)}.", args.files[0]
        )
    numbers = [each.number for each in contents.initials() if each.number is not None]
    if len(set(numbers)) < len(numbers):
        raise refusal("repeated-number", "Two files number their initial utterances alike. Give one system's.", "joute")


def _derive(
    run: Run, contents: Contents, earlier: Sequence[ResultRow], ignored: Sequence[str], args: argparse.Namespace
) -> list[ResultRow]:
    """Suggest rewrites. The initial utterances are called first, since a rewrite must leave their values whole."""
    initials = sets.numbered(contents.initials())
    unknown = {each.text: number for number, each in initials.items() if not each.meanings}
    run.call(unknown, [], is_guarded=not any(each.meanings for each in initials.values()))
    outputs = {text: [output] for text, output in run.initial_outputs().items()}
    # Another version may find other values, and two versions can be compared only on the same texts.
    earlier_texts = {(row.id, row.initial_text, row.labels): row.text for row in earlier if row.is_suggested}
    return [
        replace(row, text=earlier_texts.get((row.id, row.initial_text, row.labels), row.text))
        for number, each in initials.items()
        for row in sets.suggested_rows(
            number, each.text, each.meanings or outputs.get(each.text, []), args.derive, args.rewrites or 1, ignored
        )
    ]


def _save(results: Sequence[ResultRow], path: Path) -> bool:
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
