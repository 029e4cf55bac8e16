"""Limits on what may follow from a file's relations, whose number grows with the square of a chain's length.

They are checked before anything is inferred, and on every document, so that a refusal tells nothing of the gold.
"""

from collections.abc import Sequence

from scoring.harem.documents import Document
from scoring.harem.rerelem.chains import chains
from scoring.harem.rerelem.relation_types import BASIC, IDENT
from scoring.notes import Allowance, excerpt, refusal, translatable

LONGEST_CHAIN = 300
MOST_RELATED_PAIRS = 2_000_000


class RelationLimits:
    def __init__(self, file: str) -> None:
        self._file = file
        template = translatable(
            "With what can be inferred from them, the file’s relations link more than the limit of %(limit)s pairs "
            "of entities. Look for very long chains of ident or inclui."
        )
        self._pairs = Allowance(MOST_RELATED_PAIRS, template, file)

    def count_stated(self, document: Document) -> None:
        written = [each.attributes.get("TIPOREL") or each.attributes.get("COREL", "") for each in document.entities]
        self._pairs.spend("".join(written).count(" "), document.line)

    def count_inferred(self, document: Document, links: Sequence[tuple[int | str, str, int | str]]) -> None:
        """Count all the pairs that basic relations connect, and those that `ident` spreads each other relation to."""
        same = chains((source, target) for source, kind, target in links if kind == IDENT)
        for member, chain in same.items():
            if len(chain) > LONGEST_CHAIN and isinstance(member, int):
                template = translatable(
                    "“%(text)s” is in a chain of ident of %(count)s entities. The limit is %(limit)s."
                )
                entity = document.entities[member]
                text = excerpt(entity.text)
                raise refusal(
                    "limit", template, self._file, entity.line, text=text, count=len(chain), limit=LONGEST_CHAIN
                )
        connected = chains((source, target) for source, kind, target in links if kind in BASIC)
        spread = {}
        for source, kind, target in links:
            if kind not in BASIC:
                first, second = same.setdefault(source, {source}), same.setdefault(target, {target})
                spread[id(first), kind, id(second)] = len(first) * len(second)
        self._pairs.spend(sum(map(len, connected.values())) + sum(spread.values()), document.line)
