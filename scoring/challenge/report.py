"""The output formats of `joute score challenge`: text, JSON, CSV and a single HTML file."""

import json
from html import escape
from typing import Any

from scoring.challenge.analysis import UNJUDGED, Case, Rate, Row
from scoring.challenge.changes import changed_words, marked
from scoring.challenge.comparison import compare
from scoring.challenge.figures import RATES_METHOD, VERSIONS_METHOD, AnalysisFigures, Figure
from scoring.challenge.study import Study
from scoring.notes import notes_as_data
from scoring.reports.html_page import document, listing
from scoring.reports.tables import Column, Table, show

_MOST_HEAT_LINES = 60


def as_data(study: Study) -> dict[str, Any]:
    analysis, by_label, by_class = study.analysis, study.by_label, study.by_class
    combinations = analysis.combinations(by_label)
    tables = {
        "phenomena": [_row(row) for row in (*analysis.rows(by_label), *(each.whole for each in combinations))],
        "classes": [_row(row) for row in analysis.rows(by_class)],
        "combinations": [
            {**_row(each.whole), "finding": each.finding, "alone": [_row(part) for part in each.parts]}
            for each in combinations
        ],
        "notes": [{"label": group.word, "failed": len(group.failures)} for group in analysis.note_groups()],
    }
    if study.earlier:
        overall, rows = compare(study.earlier[1], analysis, by_class)
        tables["changes"] = [
            {"label": label, "compared": row.compared, "fixed": row.fixed, "regressed": row.regressed, "p": row.p}
            for label, row in ((None, overall), *((row.name, row) for row in rows))
        ]
    return {
        "kind": "challenge",
        "system": study.subject,
        "signature": study.signature,
        "metrics": {**figures(analysis.overall), "unjudged": analysis.statuses[UNJUDGED]},
        "tables": tables,
        "reading": notes_as_data(study.notes.facts),
        "warnings": notes_as_data(study.notes.warnings),
    }


def as_json(study: Study) -> str:
    return json.dumps(as_data(study), ensure_ascii=False, indent=2) + "\n"


def as_csv(study: Study) -> str:
    data = as_data(study)
    wanted = ["phenomena", *["classes"] * bool(study.classes), *["changes"] * bool(study.earlier)]
    rows = [
        {"table": "all", **data["metrics"]},
        *({"table": name, **row} for name in wanted for row in data["tables"][name]),
    ]
    names = list(dict.fromkeys(["table", "label", *(name for row in rows for name in row)]))
    cells = [[*(row.get(name) for name in names), study.subject, study.signature] for row in rows]
    return Table("", [Column(name) for name in (*names, "system", "signature")], cells).as_csv()


def as_text(study: Study) -> str:
    tables = (figure.table.as_text() for figure in _tables_and_charts(study))
    return "\n".join([*_summary(study), "", *tables, *_footnotes(study), ""])


def as_html(study: Study) -> str:
    analysis, classed = study.analysis, _figures_by_class(study)
    parts = [f"<p>{escape(line)}</p>\n" for line in _summary(study)]
    parts += [figure.chart + figure.table.as_html() for figure in _tables_and_charts(study)]
    if analysis.judged:
        parts += ["<h2>Heat maps</h2>\n", classed.by_challenger().chart, listing(_lone_challengers(study))]
        chart = classed.by_initial(study.initial_texts).chart
        parts.append(
            chart if analysis.overall.initials <= _MOST_HEAT_LINES else _collapsible("By initial utterance", chart)
        )
    parts += ["<h2>The failures</h2>\n"] * bool(analysis.overall.failed)
    for group in analysis.note_groups():
        cases = "".join(_blockquote(case, study) for case in group.failures)
        parts.append(_collapsible(f"{group.word or '(no note)'}: {len(group.failures)}", cases))
    parts += ["<h2>Method and files</h2>\n", listing([*_footnotes(study), *map(str, study.notes.warnings)])]
    return document(f"Failure analysis of {study.subject}", "".join(parts))


FORMATS = {"text": as_text, "json": as_json, "csv": as_csv, "html": as_html}


def figures(rate: Rate) -> dict[str, float | None]:
    low, high = rate.bounds
    counts = {"judged": rate.judged, "failed": rate.failed, "partial": rate.partial, "initials": rate.initials}
    return {**counts, "failure_rate": rate.value, "low": low, "high": high}


def _row(row: Row) -> dict[str, Any]:
    return {"label": row.name, **figures(row.rate), "share": row.share}


def _figures_by_class(study: Study) -> AnalysisFigures:
    return AnalysisFigures(study.analysis, study.by_class, study.subject, is_by_class=bool(study.classes))


def _tables_and_charts(study: Study) -> list[Figure]:
    labelled = AnalysisFigures(study.analysis, study.by_label, study.subject)
    classed = _figures_by_class(study)
    shown = [classed.rates(), classed.combinations()] if study.classes else []
    shown += [labelled.rates(), labelled.combinations()]
    if any(case.note for case in study.analysis.judged):
        shown.append(labelled.notes())
    if study.earlier:
        shown.append(classed.differences(compare(study.earlier[1], study.analysis, study.by_class), study.earlier[0]))
    return [figure for figure in shown if figure.table.rows and study.analysis.judged]


def _summary(study: Study) -> list[str]:
    overall, analysis = study.analysis.overall, study.analysis
    share = f" ({show(overall.value, is_rate=True)}%)" if overall.judged else ""
    counted = "successes" if analysis.is_lenient else "failures"
    return [
        f"{study.subject}: {overall.failed} failed of {overall.judged} judged{share}.",
        f"Incomplete, counted as {counted}: {overall.partial}. Unjudged, in no rate: {analysis.statuses[UNJUDGED]}.",
    ]


def _lone_challengers(study: Study) -> list[str]:
    lone = study.analysis.lone_challengers(study.by_class)
    if study.analysis.challengers == 1:
        return ["All the utterances are from one challenger, so the rates also reflect its style."]
    return sorted(f"{study.by_class.name(keys)} rests on one challenger, {team}." for keys, team in lone.items())


def _footnotes(study: Study) -> list[str]:
    method = [RATES_METHOD, VERSIONS_METHOD] if study.earlier else [RATES_METHOD]
    return [*method, *map(str, study.notes.facts), f"Signature: {study.signature}"]


def _collapsible(summary: str, content: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>\n{content}</details>\n"


def _blockquote(case: Case, study: Study) -> str:
    initial = study.initial_texts.get(case.initial)
    text = marked(changed_words(initial, case.text)[1], "ins") if initial else escape(case.text)
    about = [str(case.id), study.by_label.name(case.labels), case.status, case.note]
    return f'<blockquote>{text}<div class="small">{escape(" · ".join(filter(None, about)))}</div></blockquote>\n'
