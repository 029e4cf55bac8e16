"""The taxonomy of a harem.conf file: the categories, their types, and the types' subtypes."""

import unicodedata

from scoring.formats.text import read_lines
from scoring.notes import Allowance, Notes, excerpt, refusal, translatable
from scoring.sources import Source

Tree = dict[str, "Tree"]
Label = tuple[str, ...]
"""A label holds a category, then its type and its subtype if they are given."""

OTHER = "OUTRO"
MOST_NAMES = 10_000
_DEPTHS = {"C": 0, "T": 1, "S": 2}
_OF_OTHER_TRACKS = ("X", "Y", "R")
_NOT_IN_NAMES = frozenset(':;,(){}*|"# ')
_OLDER_SPELLINGS = {"ABSTRACAO": "ABSTRACCAO", "OBJETO": "OBJECTO"}

# Each type is followed by its subtypes. OUTRO is added by rule, except below LOCAL's OUTRO.
_SECOND_HAREM = {
    "ABSTRACCAO": "DISCIPLINA, ESTADO, IDEIA, NOME",
    "ACONTECIMENTO": "EFEMERIDE, EVENTO, ORGANIZADO",
    "COISA": "CLASSE, MEMBROCLASSE, OBJECTO, SUBSTANCIA",
    "LOCAL": "FISICO AGUACURSO AGUAMASSA ILHA PLANETA REGIAO RELEVO, HUMANO CONSTRUCAO DIVISAO PAIS REGIAO RUA, "
    "VIRTUAL COMSOCIAL OBRA SITIO, OUTRO OUTRO",
    "OBRA": "ARTE, PLANO, REPRODUZIDA",
    "ORGANIZACAO": "ADMINISTRACAO, EMPRESA, INSTITUICAO",
    "PESSOA": "CARGO, GRUPOCARGO, GRUPOIND, GRUPOMEMBRO, INDIVIDUAL, MEMBRO, POVO",
    "TEMPO": "DURACAO, FREQUENCIA, GENERICO, TEMPO_CALEND DATA HORA INTERVALO",
    "VALOR": "CLASSIFICACAO, MOEDA, QUANTIDADE",
}


def standard_name(written: str) -> str:
    """Spell a name as HAREM does: in capitals, without accents, and as before the spelling reform."""
    name = written.strip().upper()
    if not name.isascii():
        decomposed = "".join(unicodedata.normalize("NFD", each) for each in name)
        name = "".join(each for each in decomposed if not "\u0300" <= each <= "\u036f")
    return _OLDER_SPELLINGS.get(name, name)


def second_harem() -> Tree:
    return _with_others(
        {
            category: {name: {each: {} for each in subtypes} for name, *subtypes in map(str.split, types.split(","))}
            for category, types in _SECOND_HAREM.items()
        }
    )


def read_taxonomy(source: Source, notes: Notes) -> Tree:
    tree: Tree = {}
    path = [tree]  # the tree, then its last category, then that category's last type
    names = Allowance(MOST_NAMES, translatable("The file has more than the limit of %(limit)s names."), source.name)
    for number, line in enumerate(read_lines(source, notes), 1):
        key, _, name = map(standard_name, line.partition(":"))
        if not line.strip() or key.startswith("#") or key in _OF_OTHER_TRACKS:
            continue
        if key not in _DEPTHS or not name or _NOT_IN_NAMES.intersection(name):
            template = translatable("“%(text)s” is not C:, T: or S: followed by one name.")
            notes.problem("bad-conf", template, source.name, number, text=excerpt(line))
        elif _DEPTHS[key] >= len(path):
            template = translatable("“%(text)s” belongs to nothing. A type follows a category, and a subtype a type.")
            notes.problem("bad-conf", template, source.name, number, text=excerpt(line))
        else:
            names.spend(1, number)
            path[_DEPTHS[key] + 1 :] = [path[_DEPTHS[key]].setdefault(name, {})]
    notes.stop_at_problems()
    if not tree:
        raise refusal("bad-conf", translatable("The file has no category, such as C:PESSOA."), source.name)
    return _with_others(tree)


def known_part(label: Label, tree: Tree) -> Label:
    for depth, name in enumerate(label):
        if name not in tree:
            return label[:depth]
        tree = tree[name]
    return label


def _with_others(tree: Tree) -> Tree:
    for category, types in tree.items():
        for name, subtypes in types.items():
            if name != OTHER:
                subtypes.setdefault(OTHER, {})
        if category != OTHER:
            types.setdefault(OTHER, {})
    tree.setdefault(OTHER, {})
    return tree
