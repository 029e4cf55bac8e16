"""A system's list of candidates, and the line to which each of its forms belongs."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, repeat

from scoring.terms.rules import exact, relaxed

FORM_BREAK = "\t"


@dataclass(frozen=True)
class Run:
    lines: list[str]
    """A line holds its forms as written, joined by FORM_BREAK. Lines are in counting order wherever order matters."""
    scores: list[float] | None = None
    """Each line has a score, from the best down. This is None for a file without scores."""
    threshold: float | None = None
    """Lines that score worse than the threshold stay in `lines`, but are not counted."""
    sign: int = 1
    """A score times the sign is higher for a better line. It is -1 where the lowest score is the best."""
    _owners: dict[str, dict[str, int]] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def ordered(cls, lines: list[str], scores: list[float] | None, sign: int = 1) -> "Run":
        """Build a run sorted by score, then by sorted exact forms, so that the file's order changes nothing."""
        # FORM_BREAK sorts before any character of a form, so these keys compare as the lists would.
        keys = [
            FORM_BREAK.join(sorted(set(line.split(FORM_BREAK)))) if FORM_BREAK in line else line
            for line in exact("\n".join(lines)).split("\n")
        ]
        order = sorted(range(len(lines)), key=keys.__getitem__)
        if scores is not None:
            order.sort(key=scores.__getitem__, reverse=sign > 0)
            scores = [scores[index] for index in order]
        return cls([lines[index] for index in order], scores, sign=sign)

    def at(self, threshold: float | None) -> "Run":
        """Return the same run under another threshold, or under none. Nothing is read or sorted again."""
        return replace(self, threshold=threshold)

    @property
    def kept(self) -> int:
        """Return how many lines the threshold keeps. They are the first ones."""
        if self.scores is None or self.threshold is None:
            return len(self.lines)
        return bisect_right(self.scores, -self.sign * self.threshold, key=lambda score: -self.sign * score)

    def owners(self, rule: str) -> dict[str, int]:
        """Map each form to the index of the first line that holds it, since a repeated form counts only there.

        No threshold changes the result, since a threshold only takes away the last lines.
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
