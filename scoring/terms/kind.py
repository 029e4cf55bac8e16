"""Term extraction as a kind of task."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from copy import copy
from typing import TYPE_CHECKING

from scoring.kinds.contract import Kind, Metrics, ReferenceFiles, View
from scoring.kinds.options import Options
from scoring.kinds.recognition import naming_other_kinds
from scoring.notes import Notes, translatable, with_reading_doubts
from scoring.sources import Source
from scoring.terms.counting import count
from scoring.terms.declaration import BY_FORM, CLASS, GOLD, MEASURES, OPTIONS, RANKING
from scoring.terms.reading.annotations import read_annotations
from scoring.terms.reading.layouts import read_candidates
from scoring.terms.references import Reference
from scoring.terms.rules import LOWERCASE, RULES
from scoring.terms.runs import Run

if TYPE_CHECKING:
    from scoring.reports.tables import Table
    from scoring.significance.items import ItemsByView


class Terms(Kind[Reference, Run]):
    name = "terms"
    label = translatable("Term extraction")
    description = translatable(
        "Lists of terms against a reference: precision, recall and F1 under three matching rules."
    )
    run_help = translatable(
        "A plain list with one term a line, a TermoStat or TermSuite table, TBX, or any table in CSV, TSV or xlsx."
    )
    version = 3
    reference_roles = (GOLD,)
    measures = tuple(MEASURES[BY_FORM].values())
    headline = MEASURES[BY_FORM][LOWERCASE]
    options = OPTIONS
    presets = {"class": CLASS}
    site_package = "campaign.kinds.terms"
    annotator_role = GOLD
    has_statistics = True
    statistics_help = translatable(
        "The intervals and tests ask how the scores would vary with another draw of terms and candidates like these, "
        "with the forms of one line kept together. They leave out another corpus, other annotators, and how a system, "
        "such as an agent, varies when it is run again."
    )

    def with_options(self, options: Options) -> "Terms":
        kind, measures = copy(self), MEASURES[str(options.get(RANKING.name) or RANKING.default)]
        kind.measures, kind.headline = tuple(measures.values()), measures[LOWERCASE]
        return kind

    def read_reference(self, files: ReferenceFiles, options: Options, notes: Notes) -> Reference:
        with with_reading_doubts(notes), ExitStack() as each_list:
            for source in files[GOLD.name]:
                each_list.enter_context(naming_other_kinds(source, self.name, notes))
            return read_annotations(files[GOLD.name], self.values(options), notes)

    def read_run(self, source: Source, options: Options, notes: Notes) -> Run:
        with with_reading_doubts(notes), naming_other_kinds(source, self.name, notes):
            # A run that was accepted before an option existed has no value for it.
            return read_candidates(source, self.values(options), notes)

    def views(self, reference: Reference) -> list[View]:
        return reference.views

    def score(self, reference: Reference, run: Run, views: Sequence[View], options: Options) -> dict[str, Metrics]:
        metrics: dict[str, Metrics] = {view.name: {} for view in views}
        for rule in RULES:
            by_view = count(run, [reference.forms(view, rule) for view in views], rule)
            for view, counts in zip(views, by_view, strict=True):
                metrics[view.name] |= {f"{rule}.{name}": value for name, value in counts.metrics().items()}
        return metrics

    def tables(self, reference: Reference, run: Run, options: Options) -> "dict[str, Table]":
        from scoring.terms.report_tables import report_tables

        return report_tables(reference, run, self.headline.name, self.headline.label)

    def source_of(self, data: object, name: str) -> Source:
        """Take a list of terms, or a mapping from each term to its score."""
        if not isinstance(data, Mapping):
            return super().source_of(data, name)
        from scoring.reports.tables import Column, Table

        table = Table("", [Column("term"), Column("score")], [list(pair) for pair in data.items()])
        return Source(name, table.as_csv("\t").encode(errors="replace"))

    def count_items(self, reference: Reference, run: Run, views: Sequence[View], options: Options) -> "ItemsByView":
        from scoring.terms.items import by_line

        items: ItemsByView = {view.name: {} for view in views}
        for rule in RULES:
            for name, by_key in by_line(run, {view.name: reference.forms(view, rule) for view in views}, rule).items():
                items[name] |= by_key
        return items
