"""HAREM's commands, which also accept the Java programs' flags and can write their intermediate files."""

import os
from collections import Counter
from functools import cached_property
from pathlib import Path

from scoring.cli import commands
from scoring.cli.terminal import print_warnings
from scoring.harem.checks import check_labels
from scoring.harem.declaration import CONF
from scoring.harem.documents import Collection
from scoring.harem.kind import Reference, taxonomy_of, text_to_annotate
from scoring.kinds.contract import ReferenceFiles
from scoring.kinds.options import Options
from scoring.notes import Notes, refusal, translatable
from scoring.reports.report import Report, as_html
from scoring.sources import Source

RANKING = "ranking.html"


class Commands(commands.Commands):
    reference: Reference
    run: Collection
    aliases = {"gold": "-cd", "scenario": "-avaliacao", "system_scenario": "-sistema", "weights": "-pesos"}

    def add_score_arguments(self) -> None:
        super().add_score_arguments()
        add = self.parser.add_argument
        add("-submissao", action="append", default=[], metavar="RUN", help="a run, as the Java programs took it")
        add("-estilo", type=str.lower, choices=["muc"], help="ignored: a partial overlap never gets credit")
        add("--stages", type=Path, metavar="DIR", help=f"write each module's output there, and {RANKING}")

    def add_check_arguments(self) -> None:
        super().add_check_arguments()
        self.parser.set_defaults(stages=None)

    def extra_checks(self, notes: Notes) -> None:
        files = {CONF.name: list(map(Source.from_path, self.args.conf))}
        self.kind.own_view(files, self.kind.values(vars(self.args)))
        check_labels(self.run, taxonomy_of(files, Notes()), notes)

    def handout(self, files: ReferenceFiles) -> str:
        notes = Notes()
        text = text_to_annotate(self.args.format, files, notes)
        print_warnings(notes.warnings)
        return text

    def non_run_paths(self) -> list[str | Path]:
        return [*super().non_run_paths(), *filter(None, [self.args.stages])]

    def run_arguments(self) -> list[str]:
        return [*super().run_arguments(), *self.args.submissao]

    def after_scoring(self, path: str, options: Options) -> None:
        if not self.args.stages:
            return
        from scoring.harem.stages import ENCODING, stage_files

        reference, stem = self.reference, self._stems[path]
        for view in reference.scenarios:
            folder = view.name if len(reference.scenarios) > 1 else ""
            for suffix, text in stage_files(reference.gold, self.run, reference.evaluator(view, options)).items():
                self._write(Path(folder, f"{stem}{suffix}"), text.encode(ENCODING, "xmlcharrefreplace"))

    def write_reports(self, reports: list[Report]) -> None:
        if self.args.stages and len(reports) > 1:
            self._write(Path(RANKING), as_html(reports).encode(errors="backslashreplace"))
        super().write_reports(reports)

    @cached_property
    def _stems(self) -> dict[str, Path]:
        """Map each run to the stem of its output files. Folders are kept, since two teams may each have a run.xml."""
        paths = {path: Path(os.path.abspath(path)) for path in self.paths}  # noqa: PTH100 (a link keeps its name)
        top = os.path.commonpath([each.parent for each in paths.values()])
        counts = Counter(each.with_suffix("") for each in paths.values())
        return {
            path: (each if counts[each.with_suffix("")] > 1 else each.with_suffix("")).relative_to(top)
            for path, each in paths.items()
        }

    def _write(self, name: Path, content: bytes) -> None:
        path = self.args.stages / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            template = translatable("The file cannot be written (%(cause)s).")
            raise refusal("unwritable", template, str(path), cause=str(error.strerror)) from error
