"""The types of relation, their inverses, and the groups of them that can be scored apart."""

from functools import lru_cache

from scoring.formats.text import read_lines
from scoring.harem.taxonomy import standard_name
from scoring.notes import Notes, excerpt, translatable
from scoring.sources import Source

IDENT, INCLUDES, INCLUDED, SEAT_OF, OCCURS_IN = BASIC = ("ident", "inclui", "incluido", "sede_de", "ocorre_em")
OTHER = "outra"
SCORED = (*BASIC, OTHER)
EVERY_TYPE = "todas"
GROUPS = {
    EVERY_TYPE: SCORED,
    "soutra": BASIC,
    "ident": (IDENT,),
    "inclusao": (INCLUDES, INCLUDED),
    "localizacao": (SEAT_OF, OCCURS_IN),
}

_SECOND_HAREM = {
    INCLUDES: INCLUDED,
    SEAT_OF: OCCURS_IN,
    "autor_de": "obra_de",
    "natural_de": "local_nascimento_de",
    "nome_de": "nomeado_por",
    "participante_em": "ter_participacao_de",
    "produtor_de": "produzido_por",
    "proprietario_de": "propriedade_de",
    "representante_de_disciplina": "representado_por",
    "residente_de": "residencia_de",
    **{name: name for name in ("outra_edicao", "relacao_familiar", "relacao_profissional", "vinculo_inst")},
}
INVERSES = _SECOND_HAREM | {second: first for first, second in _SECOND_HAREM.items()}


@lru_cache(maxsize=1000)
def type_name(written: str) -> str:
    return standard_name(written).lower()


def scored_type(name: str) -> str:
    return name if name in BASIC else OTHER


def types_in(group: str, *, as_released: bool) -> set[str]:
    """Return the scored types of a group. The programs of 2010 let `outra` through every filter."""
    return {*GROUPS[group], OTHER} if as_released else set(GROUPS[group])


def read_inverses(conf: Source, notes: Notes) -> dict[str, str]:
    """Read the `R:` lines of a harem.conf. A file that has none keeps the Second HAREM's inverses."""
    inverses: dict[str, str] = {}
    has_relations = False
    for number, line in enumerate(read_lines(conf, Notes()), 1):
        key, _, written = line.partition(":")
        if standard_name(key) != "R":
            continue
        has_relations, names = True, list(map(type_name, written.rstrip("; \t").split(";")))
        if len(names) > 2 or any(len(name.split()) != 1 for name in names):
            template = translatable("“%(text)s” is not R: followed by a relation, or by two with “;” between them.")
            notes.problem("bad-conf", template, conf.name, number, text=excerpt(line))
        elif len(names) == 2:
            inverses |= {names[0]: names[1], names[1]: names[0]}
    notes.stop_at_problems()
    return inverses if has_relations else INVERSES
