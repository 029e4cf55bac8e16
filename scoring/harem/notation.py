"""The notation of the Java programs' intermediate files, for one line at a time."""

from collections.abc import Iterable, Sequence

from scoring.harem.boundaries import is_match, partial
from scoring.harem.documents import LEVELS, Entity, attributes_of
from scoring.harem.scenario_filter import Values
from scoring.harem.summary import Sums
from scoring.harem.taxonomy import Label

CORRECT, MISSING, SPURIOUS = "Correcto", "Em_Falta", "Espurio"

_LEVEL_NAMES = ("Categoria", "Tipo", "Subtipo")


def element(entity: Entity, labels: Sequence[Label] | None = None) -> str:
    """Write an entity as an EM element. `labels` replaces its own, where a scenario or a merger changed them."""
    attributes = dict(entity.attributes)
    if labels is not None and set(labels) != set(entity.labels):
        others = {name: value for name, value in attributes.items() if name not in LEVELS}
        attributes = ({"ID": others["ID"]} if "ID" in others else {}) | attributes_of(labels) | others
    written = "".join(f' {name}="{value}"' for name, value in attributes.items())
    return f"<EM{written}>{entity.plain_text}</EM>"


def spurious_placeholder(spurious: Entity) -> str:
    return f'<EM CATEG="ESPURIO">{spurious.plain_text}</EM>'


def pair(gold: str, run: Iterable[str]) -> str:
    return f"{gold} ---> [{', '.join(run) or 'null'}]"


def boundary(gold: Entity, run: Entity) -> str:
    if is_match(gold, run):
        return CORRECT
    is_by_excess, value = partial(gold, run)
    return f"Parcialmente_Correcto_por_{'Excesso' if is_by_excess else 'Defeito'}({value}; {1 - value})"


def classification(gold: Values | None, run: Values | None, sums: Sums, weight: str) -> str:
    both = (frozenset(), frozenset()) if gold is None or run is None else (gold, run)
    levels = " ".join(f"{name}({_compared(*both, depth)})" for depth, name in enumerate(_LEVEL_NAMES, 1))
    maxima = f"MaxCSC_CD({float(sums.gold_max)}) MaxCSC_S({float(sums.system_max)})"
    return f"{{{levels} {maxima} CSC({float(sums.score)}) Peso({float(sums.correct)}){weight}}}"


def summary(mask: str, sums: Sums) -> str:
    """Write the summary file. Its labels must not change, since scripts find the lines by them."""
    found, classified = sums.identification(), sums.classification()
    identification = {
        "Total de EMs identificadas na CD": found["gold"],
        "Total de EMs identificadas pelo sistema": found["system"],
        "Total correctamente identificadas": found["correct"],
        "Espúrios": found["spurious"],
        "Em Falta": found["missing"],
        "Precisão": found["precision"],
        "Abrangência": found["recall"],
        "Medida F": found["f"],
        "Sobre-geração": found["overgeneration"],
        "Sub-geração": found["undergeneration"],
    }
    classification = {
        "Valor máximo possível para a Classificação na CD": classified["gold_max"],
        "Valor máximo possível para a Classificação do sistema": classified["system_max"],
        "Valor da Classificação do sistema": classified["score"],
        "Precisão Máxima do Sistema": classified["precision"],
        "Abrangência Máxima na CD": classified["recall"],
        "Medida F": classified["f"],
    }
    lines = ["Descrição do cenário avaliado:", f"\t#{mask}", ""]
    for task, figures in (("Identificação", identification), ("Classificação", classification)):
        shown = (f"{label}: {'NaN' if value is None else float(value)}" for label, value in figures.items())
        lines += [f"Avaliação Global - {task}", *shown, "", "", "", ""]
    return "\n".join([*lines, ""])


def _compared(gold: Values, run: Values, depth: int) -> str:
    shared = gold & run
    groups = {CORRECT: shared, SPURIOUS: run - gold, MISSING: gold - run}
    names = {
        verdict: sorted(each[-1] for each in values if len(each) == depth and (depth == 1 or each[:-1] in shared))
        for verdict, values in groups.items()
    }
    return " ".join(f"{verdict}:[{'|'.join(own)}]" for verdict, own in names.items())
