"""An example of a kind of task in a package of its own: one topic for each line of a text, ranked by macro-F1."""

import numpy as np

from scoring.formats.text import read_lines
from scoring.kinds.contract import Kind, Measure, Metric, ReferenceRole, View
from scoring.notes import refusal
from scoring.significance.items import Items

MACRO_F1 = Metric("macro_f1", "Macro-F1", is_rate=False, decimals=4)


class Topics(Kind):
    name = "topics"
    label = "Topics"
    description = "Systems give the topic of each line of a text."
    run_help = "Write one topic on each line."
    version = 1
    reference_roles = (ReferenceRole("gold", "The right topics", run_help),)
    headline = Measure("all", "All topics", "Each topic of the reference weighs the same.", (MACRO_F1,), MACRO_F1)
    measures = (headline,)
    site_package = "joute_topics.site"
    has_statistics = True
    statistics_help = "The lines are resampled."

    def read_reference(self, files, options, notes):
        return self.read_run(files["gold"][0], options, notes)

    def read_run(self, source, options, notes):
        return [line.strip() for line in read_lines(source, notes) if line.strip()]

    def check_in_campaign(self, reference, run, options, notes):
        if len(run) != len(reference):
            raise refusal("line-count", "Give %(count)s topics.", count=len(reference))

    check_alone = check_in_campaign

    def views(self, reference):
        return [View("main", "Reference")]

    def score(self, reference, run, views, options):
        sums = self.count_items(reference, run, views, options)["main"]["all.macro_f1"].sums
        return {"main": {"all.macro_f1": float(self.metric_from_sums("all.macro_f1", sums))}}

    def count_items(self, reference, run, views, options):
        """Each line has two columns for each topic: its hits, and then its mentions in the two files."""
        topics = sorted(set(reference))
        expected, given = (np.equal.outer(lines, topics).astype(int) for lines in (reference, run))
        return {"main": {"all.macro_f1": Items(np.hstack([expected * given, expected + given]))}}

    def metric_from_sums(self, key, sums):
        hits, mentions = np.split(sums, 2)
        return np.mean(2 * hits / np.maximum(mentions, 1), axis=0)


KIND = Topics()
