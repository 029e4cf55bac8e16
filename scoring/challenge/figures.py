"""The tables and charts of an analysis. The site's downloads and the command line share them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scoring.challenge.analysis import THIN_INITIALS, THIN_ITEMS, Analysis, Finding, Rate, Row
from scoring.challenge.charts import FEW_IN_A_CELL, heat_chart, rate_chart
from scoring.challenge.classes import Grouping
from scoring.challenge.comparison import Comparison
from scoring.notes import translatable
from scoring.rates import rate
from scoring.reports.tables import Cell, Column, Table, decimal_mark

Translate = Callable[[str], str]

UNLABELLED = translatable("(no label)")
FINDINGS = {
    Finding.WORSE: translatable("Fails more than each part alone"),
    Finding.MAYBE_WORSE: translatable("Higher than each part, but within the margins"),
    Finding.NO_WORSE: translatable("No higher than one of its parts"),
    Finding.UNKNOWN: translatable("A part was never judged alone"),
}
_RATE_LEGEND = translatable(
    "Failure rate and 95%% interval. Hollow and dashed: under %(items)s utterances, or under %(initials)s initial ones."
)
_HEAT_LEGEND = translatable("Failed / judged. Shades: none, then by quarters. A smaller patch: under %(few)s judged.")
RATES_METHOD = translatable(
    "Low and High bound a 95% interval that allows for utterances derived from the same initial one. "
    "An utterance counts under each of its labels, and once in the total."
)
VERSIONS_METHOD = translatable(
    "p is from an exact sign-flip test over initial utterances. Apart from All, it has Holm’s correction."
)


class Figure(NamedTuple):
    table: Table
    chart: str = ""


def rate_legend(translate: Translate) -> str:
    return translate(_RATE_LEGEND) % {"items": THIN_ITEMS, "initials": THIN_INITIALS}


def strictness(is_lenient: bool, translate: Translate) -> str:
    return translate(translatable("lenient") if is_lenient else translatable("strict"))


def rate_columns(translate: Translate) -> list[Column]:
    counts = (
        translatable("Judged"),
        translatable("Failed"),
        translatable("Incomplete"),
        translatable("Initial utterances"),
    )
    rates = (translatable("Failure rate"), translatable("Low"), translatable("High"))
    columns = [Column(translate(label), is_number=True, is_rate=label in rates) for label in (*counts, *rates)]
    return [*columns, Column(translate(translatable("Evidence")))]


def rate_cells(stats: Rate, translate: Translate) -> list[Cell]:
    evidence = translate(translatable("thin")) if stats.is_thin else ""
    return [stats.judged, stats.failed, stats.partial, stats.initials, stats.value, *stats.bounds, evidence]


@dataclass(frozen=True)
class AnalysisFigures:
    analysis: Analysis
    grouping: Grouping
    subject: str
    """The subject names the system and its version in the titles."""
    is_by_class: bool = False
    translate: Translate = str

    def rates(self) -> Figure:
        tr, rows = self.translate, self.analysis.rows(self.grouping)
        title = translatable("Failures by class") if self.is_by_class else translatable("Failures by label")
        named = [(self._named(row.name), row.rate, row.share) for row in rows]
        named.append((tr(translatable("All")), self.analysis.overall, None))
        share = Column(tr(translatable("Share of failures")), is_number=True, is_rate=True)
        return self._rate_figure(title, share, named)

    def combinations(self) -> Figure:
        tr = self.translate
        title = translatable("Combinations of classes") if self.is_by_class else translatable("Combinations of labels")
        named: list[tuple[str, Rate, str]] = []
        for each in self.analysis.combinations(self.grouping):
            named.append((each.whole.name, each.whole.rate, tr(FINDINGS[each.finding])))
            named += [(tr(translatable("%(name)s alone")) % {"name": part.name}, part.rate, "") for part in each.parts]
        return self._rate_figure(title, Column(tr(translatable("Finding"))), named)

    def by_initial(self, texts: Mapping[int, str]) -> Figure:
        heat, title = self.analysis.by_initial(self.grouping), translatable("Initial utterance by phenomenon")
        lines = [(f"{number} {texts.get(number, '')}".strip(), rates) for number, rates in heat.lines]
        return self._heat(title, translatable("Initial utterance"), heat.columns, lines)

    def by_challenger(self) -> Figure:
        heat, title = self.analysis.by_challenger(self.grouping), translatable("Challenger by phenomenon")
        return self._heat(title, translatable("Challenger"), heat.columns, heat.lines)

    def notes(self) -> Figure:
        tr, failed = self.translate, self.analysis.overall.failed
        columns = [
            Column(tr(translatable("Leading word"))),
            Column(tr(translatable("Failed")), is_number=True),
            Column(tr(translatable("Share of failures")), is_number=True, is_rate=True),
        ]
        cells: list[list[Cell]] = [
            [group.word or tr(translatable("(no note)")), len(group.failures), rate(len(group.failures), failed)]
            for group in self.analysis.note_groups()
        ]
        return Figure(Table(self._title(translatable("Error notes")), columns, cells))

    def differences(self, comparison: Comparison, old_version: str) -> Figure:
        tr = self.translate
        counts = (translatable("Compared"), translatable("Fixed"), translatable("Regressed"))
        columns = [self._first_column, *(Column(tr(label), is_number=True) for label in counts)]
        columns += [Column("p", is_number=True, is_probability=True), Column(tr(translatable("Finding")))]
        named = [
            (tr(translatable("All")), comparison.overall),
            *((self._named(row.name), row) for row in comparison.rows),
        ]
        cells: list[list[Cell]] = [
            [name, row.compared, row.fixed, row.regressed, row.p, tr(row.finding)] for name, row in named
        ]
        title = self._title(translatable("Changes since version %(old)s"), old=old_version)
        return Figure(Table(title, columns, cells, tr(VERSIONS_METHOD)))

    def _rate_figure(self, title: str, last_column: Column, named: Sequence[tuple[str, Rate, Cell]]) -> Figure:
        """Build a table and a chart of rates. Each row has a name, a rate, and its cell in the last column."""
        tr, title = self.translate, self._title(title)
        cells: list[list[Cell]] = [[name, *rate_cells(stats, tr), last] for name, stats, last in named]
        table = Table(title, [self._first_column, *rate_columns(tr), last_column], cells, tr(RATES_METHOD))
        chart = rate_chart(title, rate_legend(tr), [(name, stats) for name, stats, _ in named], decimal_mark(tr))
        return Figure(table, chart)

    def _heat(self, title: str, corner: str, rows: list[Row], lines: Sequence[tuple[str, Sequence[Rate]]]) -> Figure:
        """Build a heat map. Its table has a row for each cell, since a spreadsheet would take 2/3 for a date."""
        tr, title, names = self.translate, self._title(title), [self._named(row.name) for row in rows]
        cells: list[list[Cell]] = [
            [side, name, *rate_cells(stats, tr)]
            for side, rates in lines
            for name, stats in zip(names, rates, strict=True)
            if stats.judged
        ]
        table = Table(title, [Column(tr(corner)), self._first_column, *rate_columns(tr)], cells, tr(RATES_METHOD))
        return Figure(table, heat_chart(title, tr(_HEAT_LEGEND) % {"few": FEW_IN_A_CELL}, names, lines))

    @property
    def _first_column(self) -> Column:
        return Column(self.translate(translatable("Class") if self.is_by_class else translatable("Label")))

    def _named(self, name: str) -> str:
        return name or self.translate(UNLABELLED)

    def _title(self, template: str, **values: str) -> str:
        view = strictness(self.analysis.is_lenient, self.translate)
        return f"{self.translate(template) % values}: {self.subject}, {view}"
