"""Calls a system on a set of utterances, and judges its outputs."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace

from campaign.cli.systems import Reply, System, UnusableSystemError, with_progress
from scoring.challenge.meaning_texts import write_meaning
from scoring.challenge.meanings import Meaning, same_facts
from scoring.challenge.result_rows import ResultRow
from scoring.notes import excerpt

_INTERRUPTED = "It was not called, because the run was interrupted."
_MEANING_CHANGES = "Its meaning changes, so it waits for a person."
_NO_MEANING = "It has neither an expected meaning nor the text of its initial utterance."


class Run:
    """The replies that a system has given so far."""

    def __init__(self, system: System, ignored: Sequence[str]) -> None:
        self._system, self._ignored = system, ignored
        self._initial_ids: dict[str, str] = {}
        self.replies: dict[str, Reply] = {}
        self.is_interrupted = False

    def call(self, initials: Mapping[str, int], rows: Sequence[ResultRow], *, is_guarded: bool) -> None:
        """Call the system on initial texts, each with its number, and then on rows. Ctrl-C only stops the calls.

        If `is_guarded`, raise UnusableSystemError as soon as all the initial texts have got the same output.
        """
        uses = Counter[int]()
        for text, number in initials.items():
            self._initial_ids[text] = f"initial/{number}" + "'" * uses[number]  # a set may give one number two texts
            uses[number] += 1
        waiting = {self._initial_ids[text] for text in initials}
        calls = [(self._initial_ids[text], text) for text in initials] + [(str(row.id), row.text) for row in rows]
        if self.is_interrupted or not calls:
            return
        try:
            with closing(self._system.replies(calls)) as replies, closing(with_progress(replies, len(calls))) as shown:
                for reply in shown:
                    self.replies[reply.id] = reply
                    if reply.id in waiting:
                        waiting.remove(reply.id)
                        if is_guarded and not waiting:
                            check_outputs_differ(self.initial_outputs().values(), self._ignored)
        except KeyboardInterrupt:
            self.is_interrupted = True

    def initial_outputs(self) -> dict[str, Meaning]:
        replies = ((text, self.replies.get(own_id)) for text, own_id in self._initial_ids.items())
        return {text: reply.output for text, reply in replies if reply and not reply.failure}

    def result(self, row: ResultRow) -> ResultRow:
        """Return the row with its output and verdict, or with the reason why it has none."""
        meanings, note = self._meanings(row)
        reply = self.replies.get(str(row.id)) or Reply("", failure=_INTERRUPTED)
        answer = {"has_output": not reply.failure, "output": reply.output, "note": reply.failure or note}
        return replace(row, meanings=meanings, ignored=tuple(self._ignored), **answer).judged()

    def _meanings(self, row: ResultRow) -> tuple[list[Meaning], str]:
        if not needs_initial_output(row):
            return row.meanings, _MEANING_CHANGES if row.meaning_changes else _NO_MEANING
        reply = self.replies.get(self._initial_ids[row.initial_text]) or Reply("", failure=_INTERRUPTED)
        return ([], f"Its initial utterance has no output. {reply.failure}") if reply.failure else ([reply.output], "")


def needs_initial_output(row: ResultRow) -> bool:
    return bool(row.initial_text) and not row.meanings and not row.meaning_changes


def check_outputs_differ(initial_outputs: Iterable[Meaning], ignored: Sequence[str]) -> None:
    outputs = list(initial_outputs)
    if len(outputs) > 1 and all(same_facts(outputs[0], each, ignored) for each in outputs):
        shown = excerpt(write_meaning(outputs[0]))
        raise UnusableSystemError(
            f"Every initial utterance gets the same output, so everything would pass: {shown}\n"
            "Check the system, --select and --ignore, or give the expected meanings."
        )
