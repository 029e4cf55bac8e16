"""Warnings that a run's figures may not mean what its designer takes them to mean."""

import shlex
from collections.abc import Mapping, Sequence

from scoring.challenge.incidental_keys import incidental_keys
from scoring.challenge.items import Verdict
from scoring.challenge.meaning_texts import write_meaning
from scoring.challenge.meanings import Meaning, best_match, facts_of
from scoring.challenge.result_rows import ResultRow
from scoring.notes import Notes, excerpt


def warn_of_initials(
    outputs: Mapping[str, Meaning], earlier: Sequence[ResultRow], ignored: Sequence[str], notes: Notes
) -> None:
    """Warn where the system's own output for an initial text, which becomes the expected one, looks wrong."""
    earlier_meanings = {row.initial_text: row.meanings for row in earlier if not row.meaning_changes}
    for text, output in outputs.items():
        match = best_match(output, earlier_meanings.get(text, []), ignored)
        if match and match.verdict != Verdict.CORRECT:
            template = (
                "The output for the initial utterance “%(text)s” has changed (%(note)s), and is the expected one now. "
                "To keep the earlier meanings, give the earlier results as the set."
            )
            notes.warn("changed-meaning", template, "joute", text=excerpt(text), note=excerpt(match.note))
        elif not facts_of(output, ignored):
            template = "The output for the initial utterance “%(text)s” is empty, so its rewrites pass with no meaning."
            notes.warn("empty-meaning", template, "joute", text=excerpt(text))


def warn_of_results(rows: Sequence[ResultRow], notes: Notes) -> None:
    judged = [row for row in rows if row.verdict and row.match]
    if keys := incidental_keys(judged):
        template = "These keys seem to follow the wording and not the meaning, so right outputs fail. Add: %(flags)s"
        notes.warn("incidental-keys", template, "joute", flags=" ".join(f"--ignore {shlex.quote(key)}" for key in keys))
    elif judged and all(row.verdict != Verdict.CORRECT for row in judged):
        template = (
            "No output is correct. For %(id)s, %(expected)s was expected and %(output)s was given. "
            "If they hold more than the meaning, use --select or --ignore."
        )
        expected, output = (excerpt(write_meaning(each)) for each in (judged[0].meanings[0], judged[0].output))
        notes.warn("none-correct", template, "joute", id=str(judged[0].id), expected=expected, output=output)
    if count := sum(not (row.meanings or row.meaning_changes or row.initial_text) for row in rows):
        template = (
            "Utterances left unjudged, with neither an expected meaning nor an initial text: %(count)s. "
            "Give the INIT file too, or the approved set as JSON Lines."
        )
        notes.warn("no-meaning", template, "joute", count=count)
