"""The declaration of HAREM as a kind of task."""

from typing import NamedTuple

from scoring.contract import Kind, Measure, Metric, Metrics, ReferenceFiles, ReferenceRole, View
from scoring.harem.aligner import align
from scoring.harem.checks import check_documents, check_ids, check_labels
from scoring.harem.classification import OFFICIAL_WEIGHTS, Weights, read_weights
from scoring.harem.evaluation import Evaluator, Tally
from scoring.harem.markup import Collection, read_collection
from scoring.harem.masks import EVERYTHING, Scenario, read_mask
from scoring.harem.summary import total
from scoring.harem.taxonomy import Tree, read_taxonomy, second_harem
from scoring.notes import Notes, translatable
from scoring.options import ENCODING, Option, Options, Scope
from scoring.sources import Source

F = Metric("f", translatable("F"))
_RATES = (Metric("precision", translatable("Precision")), Metric("recall", translatable("Recall")), F)
_IDENTIFICATION = (
    Metric("gold", translatable("Gold"), is_rate=False),
    Metric("correct", translatable("Correct"), is_rate=False),
    Metric("spurious", translatable("Spurious"), is_rate=False, higher_is_better=False),
    Metric("missing", translatable("Missing"), is_rate=False, higher_is_better=False),
    *_RATES,
)
_CLASSIFICATION = (
    Metric("gold_max", translatable("Gold maximum"), is_rate=False),
    Metric("system_max", translatable("System maximum"), is_rate=False),
    Metric("score", translatable("Score"), is_rate=False),
    *_RATES,
)
_STRICT = translatable("Each of the n alternatives of an ALT counts for 1/n.")
_RELAXED = translatable("Only the alternative of each ALT that suits the run best counts.")
MEASURES = (
    Measure("strict.classification", translatable("Classification, strict ALT"), _STRICT, _CLASSIFICATION, F),
    Measure("relaxed.classification", translatable("Classification, relaxed ALT"), _RELAXED, _CLASSIFICATION, F),
    Measure("strict.identification", translatable("Identification, strict ALT"), _STRICT, _IDENTIFICATION, F),
    Measure("relaxed.identification", translatable("Identification, relaxed ALT"), _RELAXED, _IDENTIFICATION, F),
)
GOLD = ReferenceRole("gold", translatable("Golden collection"), translatable("In the XML of the Second HAREM."))
CONF = ReferenceRole(
    "conf",
    translatable("Taxonomy"),
    translatable("A harem.conf file. Without one, the Second HAREM’s taxonomy is used."),
    required=False,
)
SCENARIO = Option(
    "scenario",
    translatable("Scenario"),
    translatable("A mask such as LOCAL(FISICO{*};HUMANO):PESSOA, or * for the whole taxonomy."),
    Scope.MEASURE,
    default=EVERYTHING,
)
WEIGHTS = Option(
    "weights",
    translatable("Weights"),
    translatable("Of identification, the category, the type and the subtype."),
    Scope.MEASURE,
    default=OFFICIAL_WEIGHTS,
)
RELEASE_2010 = "release-2010"
RULES = Option(
    "rules",
    translatable("Rules"),
    translatable("The programs of 2010 depart from the published measure, and later papers report their figures."),
    Scope.MEASURE,
    default="published",
    choices={"published": translatable("The measure as published"), RELEASE_2010: translatable("The programs of 2010")},
)
SYSTEM_SCENARIO = Option(
    "system_scenario",
    translatable("The system’s scenario"),
    translatable("A mask of what the system looks for. It decides only whether its unclassified entities count."),
    Scope.RUN,
    default=EVERYTHING,
)
_VIEW = View("scenario", translatable("Scenario"))


class Reference(NamedTuple):
    gold: Collection
    taxonomy: Tree
    scenario: Scenario
    weights: Weights


class Harem(Kind[Reference, Collection]):
    name = "harem"
    label = translatable("Named entities (HAREM)")
    description = translatable("Named entities in Portuguese, under the measure of the Second HAREM.")
    run_help = translatable("An XML file of DOC elements, with each entity in an EM element.")
    version = 1
    reference_roles = (GOLD, CONF)
    measures = MEASURES
    headline = MEASURES[0]
    options = (SCENARIO, WEIGHTS, RULES, SYSTEM_SCENARIO, ENCODING)

    def read_reference(self, files: ReferenceFiles, options: Options, notes: Notes) -> Reference:
        taxonomy = read_taxonomy(files[CONF.name][0], notes) if files.get(CONF.name) else second_harem()
        scenario, weights = read_mask(str(options[SCENARIO.name]), taxonomy), read_weights(str(options[WEIGHTS.name]))
        gold = read_collection(files[GOLD.name][0], notes, is_gold=True)
        check_labels(gold, taxonomy, notes)
        return Reference(gold, taxonomy, scenario, weights)

    def read_run(self, source: Source, options: Options, notes: Notes) -> Collection:
        run = read_collection(source, notes, is_gold=False, encoding=str(options[ENCODING.name]))
        check_ids(run, notes)
        return run

    def views(self, reference: Reference) -> list[View]:
        return [_VIEW]

    def score(self, reference: Reference, run: Collection, options: Options, notes: Notes) -> dict[str, Metrics]:
        gold, taxonomy, scenario, weights = reference
        system_scenario, as_released = (
            read_mask(str(options[SYSTEM_SCENARIO.name]), taxonomy),
            options[RULES.name] == RELEASE_2010,
        )
        check_documents(run, gold, notes)
        check_labels(run, taxonomy, notes)
        evaluator = Evaluator(scenario, system_scenario, weights, as_released=as_released)
        tallies = [
            evaluator.tally(align(document, run.documents.get(name)))
            for name, document in gold.documents.items()
            if name in run.documents or not as_released
        ]
        metrics: Metrics = {}
        for mode, sums in zip(Tally._fields, map(total, zip(*tallies, strict=True)), strict=True):
            metrics |= {f"{mode}.identification.{name}": value for name, value in sums.identification().items()}
            metrics |= {f"{mode}.classification.{name}": value for name, value in sums.classification().items()}
        return {_VIEW.name: metrics}
