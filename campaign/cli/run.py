"""`joute run`: call a system on a challenge's utterances, judge its outputs, and print the analysis of its failures."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from campaign.cli.client import Client, RefusalError, SiteError
from campaign.cli.offline_run import Run, needs_initial_output
from campaign.cli.run_report import FAILED, INTERRUPTED, RunReport, save_results
from campaign.cli.site_access import UsageError, add_site_arguments, report_refusal, slug
from campaign.cli.site_run import SiteEntry, SiteRun
from campaign.cli.systems import System, UnusableSystemError, add_system_arguments, system_from
from campaign.cli.systems.arguments import bounded
from scoring.challenge import run_warnings, sets
from scoring.challenge.cli import add_report_arguments
from scoring.challenge.contents import Contents, Expected
from scoring.challenge.derivations import LANGUAGES
from scoring.challenge.result_rows import ResultRow
from scoring.challenge.uploads import read_upload
from scoring.cli.terminal import add_options
from scoring.kinds.options import ENCODING
from scoring.notes import Notes, UnusableInputError, refusal
from scoring.sources import Source

_MOST_REWRITES = 20
_SET_HELP = (
    "the approved set from the site, DERIVE files with their INIT file or, with --derive, initial utterances. "
    "With --url, the campaign's short name"
)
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
            return (_run_with_site if args.url else _run_offline)(system, args)
    except UnusableInputError as error:
        print(error, file=sys.stderr)
    except RefusalError as error:
        return report_refusal(error)
    except UsageError as error:
        parser.error(str(error))
    except (UnusableSystemError, SiteError) as error:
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
    site = parser.add_argument_group("the site")
    add_site_arguments(site, is_required=False)
    site.add_argument("--system", metavar="NAME", help="its name or code, if your team has several")
    site.add_argument("--version", metavar="LABEL", help="the version that is called. The site adds it if it is new")
    site.add_argument("--watch", action="store_true", help="go on as utterances are approved, until Ctrl-C")
    add_report_arguments(parser)
    return parser


def _check_arguments(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    if args.rewrites and not args.derive:
        parser.error("--rewrites goes with --derive")
    if args.url:
        _check_site_arguments(parser, args)
    elif args.system or args.version or args.watch:
        parser.error("--system, --version and --watch go with --url")
    if args.out:
        out = Path(args.out)
        if out.resolve() in [Path(each).resolve() for each in args.files]:
            parser.error(f"--out would overwrite {out}, which holds the utterances")
        if out.is_dir() or not os.access(out if out.exists() else out.parent, os.W_OK):
            parser.error(f"--out: {out} cannot be written. Check its folder")


def _check_site_arguments(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    try:
        [args.campaign] = map(slug, args.files)
    except (ValueError, argparse.ArgumentTypeError):
        parser.error("with --url, give the campaign's short name, as in /c/CAMPAIGN/, and no file")
    if not args.token:
        parser.error("--url needs --token or JOUTE_TOKEN. Make a token under “Your account” on the site")
    if not args.version:
        parser.error("--url needs --version, since outputs belong to one version of your system")
    if args.derive:
        parser.error("--derive does not go with --url. In a site, challengers have rewrites suggested at their desk")


def _run_with_site(system: System, args: argparse.Namespace) -> int:
    notes, entry = Notes(), SiteEntry(Client(args.url, args.token), args.url, args.campaign, args.system, args.version)
    site = SiteRun(entry, system, args.ignore, notes)
    report = RunReport(args, _earlier_results(args), site.ignored, notes)
    try:
        site.once()
    except (SiteError, RefusalError):
        if args.out and site.last_rows and save_results(list(map(site.run.result, site.last_rows)), Path(args.out)):
            print(f"joute: The outputs are in {args.out}, which you can upload under Results.", file=sys.stderr)
        raise
    if args.watch:
        site.watch()
    results = site.results()
    status = report.print(entry.name, site.run, results, has_failed=bool(site.refused))
    stream = sys.stdout if args.format == "text" else sys.stderr
    if not results:
        print("No utterance is approved yet.", file=stream)
    if waiting := sum(row.has_output and not row.verdict for row in results):
        print(f"Outputs that wait for a person: {waiting}. Judge them at {entry.judging_address}", file=stream)
    print(f"The analysis is at {entry.analysis_address}", file=stream)
    return status


def _run_offline(system: System, args: argparse.Namespace) -> int:
    contents = read_upload(map(Source.from_path, args.files), Expected(is_set=True), args.encoding)
    notes, rows = contents.notes, sets.rows_of(contents)
    _check_set(contents, rows, args)
    before = _earlier_results(args)
    ignored = list(dict.fromkeys([*args.ignore, *(key for row in rows for key in row.ignored)]))
    report = RunReport(args, before, ignored, notes)

    run = Run(system, ignored)
    if args.derive:
        rows = _derive(run, contents, before.result_rows, ignored, args)
        run.call({}, rows, is_guarded=False)
    else:
        initials = {row.initial_text: row.id.initial for row in rows if needs_initial_output(row)}
        run.call(initials, rows, is_guarded=all(row.initial_text in initials for row in rows if row.meanings))
    run_warnings.warn_of_initials(run.initial_outputs(), before.result_rows, ignored, notes)
    return report.print(system.name, run, list(map(run.result, rows)))


def _earlier_results(args: argparse.Namespace) -> Contents:
    return read_upload([Source.from_path(args.against)], Expected()) if args.against else Contents()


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
