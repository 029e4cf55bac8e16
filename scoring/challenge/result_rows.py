"""An utterance with its meanings and its result: a line of the set that `joute run` reads, or of what it writes."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from scoring.challenge.analysis import UNJUDGED, Case
from scoring.challenge.items import UtteranceId, Verdict
from scoring.challenge.labels import label_key
from scoring.challenge.meanings import Match, Meaning, best_match
from scoring.challenge.records import Record
from scoring.reports.tables import plain_line

# JSON allows these inside a text, but a reader of lines would break the line there, or refuse it.
_UNSAFE_IN_A_LINE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff]")


@dataclass(frozen=True)
class ResultRow(Record):
    id: UtteranceId
    text: str
    labels: tuple[str, ...] = ()
    initial_text: str = ""
    revision: int | None = None
    meanings: list[Meaning] = field(default_factory=list)
    meaning_changes: bool = False
    is_suggested: bool = False
    ignored: tuple[str, ...] = ()
    has_output: bool = False
    output: Meaning = None
    verdict: Verdict | None = None
    note: str = ""
    """With no verdict, the note says why there is none."""
    is_automatic: bool = False

    @cached_property
    def match(self) -> Match | None:
        return best_match(self.output, self.meanings, self.ignored) if self.has_output else None

    def judged(self) -> Self:
        """Return the row with its automatic verdict, if it has an output and a meaning."""
        if self.match is None:
            return self
        judged = replace(self, verdict=self.match.verdict, note=plain_line(self.match.note), is_automatic=True)
        vars(judged)["match"] = self.match  # matching again would be a third of a run's own cost
        return judged

    def as_case(self) -> Case:
        team, initial, number = self.id
        labels, status = tuple(map(label_key, self.labels)), str(self.verdict or UNJUDGED)
        flags = self.is_automatic, self.is_suggested
        return Case(team, initial, labels, status, number, self.text, self.note, *flags, self.match)


def as_json_lines(rows: Iterable[ResultRow]) -> str:
    """Return the results of a run. Unless a person judged a row, it says `automatic`, and the site judges it again."""
    text = "".join(f"{json.dumps(_as_data(row), ensure_ascii=False)}\n" for row in rows)
    return _UNSAFE_IN_A_LINE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _as_data(row: ResultRow) -> dict[str, object]:
    is_single = len(row.meanings) == 1 and row.meanings[0] not in (None, "")  # those would read as an empty cell
    return {
        "id": str(row.id),
        **({} if row.revision is None else {"revision": row.revision}),
        "text": row.text,
        "labels": row.labels,
        "initial_text": row.initial_text,
        "expected": row.meanings[0] if is_single else None,
        **({"expected_any": row.meanings} if row.meanings and not is_single else {}),
        "meaning_changes": row.meaning_changes,
        "suggested": row.is_suggested,
        **({"ignored": row.ignored} if row.ignored else {}),
        "output": row.output,
        "verdict": row.verdict,
        "note": row.note,
        "automatic": row.is_automatic or not row.verdict,
    }
