"""`joute score harem` for users of the Java programs: their flags, and their intermediate files."""

from pathlib import Path

from scoring import commands
from scoring.harem.documents import Collection
from scoring.harem.kind import Reference
from scoring.notes import refusal, translatable
from scoring.options import Options
from scoring.report import Report, as_html

RANKING = "ranking.html"


class Commands(commands.Commands):
    reference: Reference
    run: Collection
    aliases = {"gold": "-cd", "scenario": "-avaliacao", "system_scenario": "-sistema", "weights": "-pesos"}

    def add_score_arguments(self) -> None:
        super().add_score_arguments()
        add = self.parser.add_argument
        add("-submissao", action="append", default=[], metavar="RUN", help="a run, as the Java programs took it")
        add("-estilo", choices=["muc"], help="no credit for a partial overlap, which is always so")
        add("--stages", type=Path, metavar="DIR", help=f"write each module's output there, and {RANKING}")
        self._stems: dict[str, str] = {}

    def run_arguments(self) -> list[str]:
        return [*super().run_arguments(), *self.given.submissao]

    def scored(self, path: str, options: Options) -> None:
        if not self.given.stages:
            return
        from scoring.harem.stages import ENCODING, stage_files

        reference, stem = self.reference, self._free_stem(Path(path))
        for view in reference.scenarios:
            folder = view.name if len(reference.scenarios) > 1 else ""
            for suffix, text in stage_files(reference.gold, self.run, reference.evaluator(view, options)).items():
                self._write(Path(folder, stem + suffix), text.encode(ENCODING, "xmlcharrefreplace"))

    def publish(self, reports: list[Report]) -> None:
        if self.given.stages and len(reports) > 1:
            self._write(Path(RANKING), as_html(reports).encode(errors="backslashreplace"))
        super().publish(reports)

    def _free_stem(self, path: Path) -> str:
        """Two teams may each have a run.xml."""
        stem = path.stem if path.stem not in self._stems else f"{path.parent.name}-{path.name}"
        if self._stems.setdefault(stem, str(path)) != str(path):
            template = translatable("Its stages would overwrite those of %(other)s. Rename one of the two.")
            raise refusal("same-name", template, str(path), other=self._stems[stem])
        return stem

    def _write(self, name: Path, content: bytes) -> None:
        path = self.given.stages / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            template = translatable("The file cannot be written (%(cause)s).")
            raise refusal("unwritable", template, str(path), cause=str(error.strerror)) from error
