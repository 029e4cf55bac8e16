"""The lines of a list, while they are being cleaned."""

import re
from collections.abc import Iterable
from itertools import islice

LONGEST_TERM = 1000

Line = tuple[int, str]

# A line that matches this, and has no hyphen between spaces, passes every per-line check. Nearly all do.
_ORDINARY = re.compile(
    rf"[^\W_][^\t\"*_`.:!?,;)\]<>|=%–—→\xa0\u00ad\u200b\u202f\u2060]{{0,{LONGEST_TERM - 1}}}+(?<!\s)"
)


class Lines:
    def __init__(self, numbered: Iterable[Line]) -> None:
        self.texts = dict(numbered)
        is_ordinary = _ORDINARY.fullmatch
        self._unusual = [number for number, text in self.texts.items() if " - " in text or not is_ordinary(text)]

    def __len__(self) -> int:
        return len(self.texts)

    def unusual(self) -> list[Line]:
        """Return the lines that need to be checked one by one."""
        return [(number, self.texts[number]) for number in self._unusual if number in self.texts]

    def first(self, count: int) -> list[Line]:
        return list(islice(self.texts.items(), count))

    def sample(self, size: int) -> list[Line]:
        return list(islice(self.texts.items(), 0, None, len(self) // size + 1))

    def rewrite(self, number: int, text: str) -> None:
        """Replace a line's text, or delete the line if the text is empty."""
        if text:
            self.texts[number] = text
        else:
            del self.texts[number]
