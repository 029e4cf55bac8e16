"""This module refuses files that are not one term a line, and that would otherwise get a meaningless score."""

import re

from scoring.notes import excerpt, refusal, translatable
from scoring.terms.reading.lines import Line, Lines

_SAMPLE_SIZE = 200
MARKUP = re.compile(r"<[?!]|<[A-Za-z][\w:-]*(?:\s[^<>]*)?>")
_XML_START = re.compile(r"<\?xml |<(?:martif|tbx)[ >]")
_JSON = re.compile(r"""[\[{]\s*(?:$|["'{\[]|[\]}]$)""")
_FENCE = re.compile(r"```|~~~")
_QUOTED = re.compile(r'"[^"]*"')
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d+[- ]\w)")


def refuse_other_shapes(lines: Lines, file: str) -> None:
    sample = [(number, text) for number, text in lines.first(_SAMPLE_SIZE) if not _FENCE.match(text)]
    if sample and sample[0][1].endswith(":"):
        del sample[0]
    if not sample:
        return
    number, first = sample[0]
    if MARKUP.match(first):
        template = translatable("This starts with a tag, as XML does. Give a plain list, with one term a line.")
        raise refusal("not-a-list", template, file, number)
    if start := next((number for number, text in sample if _XML_START.match(text)), None):
        template = translatable("XML starts on this line, under other text. Remove what stands above it.")
        raise refusal("not-a-list", template, file, start)
    if _JSON.match(first):
        template = translatable("This is JSON or a program’s output. Give a plain list, with one term a line.")
        raise refusal("not-a-list", template, file, number)
    for separator in ";|,":
        _refuse_separated(sample, separator, file)


def _refuse_separated(sample: list[Line], separator: str, file: str) -> None:
    """Refuse what looks like a table. Terms may hold commas, but not on nearly every line, nor many on an only line."""
    counts = [_DECIMAL_COMMA.sub("", _QUOTED.sub("", text)).count(separator) for _, text in sample]
    divided = [line for line, count in zip(sample, counts, strict=True) if count]
    if len(divided) >= 0.8 * len(sample) and sum(counts) >= 3:
        template = translatable(
            "The lines are divided by “%(separator)s”, as in a table: “%(text)s”. "
            "Keep only the terms, one a line, or, for a run, name its column of forms."
        )
        number, text = divided[0]
        raise refusal("not-a-list", template, file, number, separator=separator, text=excerpt(text))
