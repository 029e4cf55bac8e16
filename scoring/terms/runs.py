"""A system's list of candidates, and the line to which each of its forms belongs."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, repeat
from operator import neg

from scoring.terms.rules import exact, relaxed

FORM_BREAK = "\t"


@dataclass(frozen=True)
class Run:
    lines: list[str]
    """Each line's forms as they were written, with FORM_BREAK between them. Wherever it matters, in counting order."""
    scores: list[float] | None = None
    """Each line's, from the highest down. None for a file without scores."""
    threshold: float | None = None
    """The lines below it are still here. Counting leaves them out."""
    _owners: dict[str, dict[str, int]] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def ordered(cls, lines: list[str], scores: list[float] | None) -> "Run":
        """By falling score, then by the sorted list of exact forms, so that the file's order changes nothing."""
        # FORM_BREAK sorts before any character of a form, so these keys compare as the lists would.
        keys = [
            FORM_BREAK.join(sorted(set(line.split(FORM_BREAK)))) if FORM_BREAK in line else line
            for line in exact("\n".join(lines)).split("\n")
        ]
        order = sorted(range(len(lines)), key=keys.__getitem__)
        if scores is not None:
            order.sort(key=scores.__getitem__, reverse=True)
            scores = [scores[index] for index in order]
        return cls([lines[index] for index in order], scores)

    def at(self, threshold: float | None) -> "Run":
        """The same run under another threshold, or under none. Nothing is read or sorted again."""
        return replace(self, threshold=threshold)

    @property
    def kept(self) -> int:
        """How many lines the threshold keeps. They are the first ones."""
        if self.scores is None or self.threshold is None:
            return len(self.lines)
        return bisect_right(self.scores, -self.threshold, key=neg)

    def owners(self, rule: str) -> dict[str, int]:
        """A repeated form counts once, for the first line that holds it: this gives that line's index.

        No threshold changes it, since a threshold only takes away the last lines.
        """
        if rule not in self._owners:
            forms = relaxed(self._exact_forms, rule).split("\n")
            owners = dict(zip(reversed(forms), reversed(self._line_of_each_form), strict=True))
            owners.pop("", None)
            self._owners[rule] = owners
        return self._owners[rule]

    @cached_property
    def _exact_forms(self) -> str:
        return exact("\n".join(self.lines).replace(FORM_BREAK, "\n"))

    @cached_property
    def _line_of_each_form(self) -> list[int]:
        if self._exact_forms.count("\n") + 1 == len(self.lines):
            return list(range(len(self.lines)))
        sizes = [line.count(FORM_BREAK) + 1 for line in self.lines]
        return list(chain.from_iterable(map(repeat, range(len(sizes)), sizes)))
