"""The measures, reference files and options of the HAREM kind."""

from scoring.harem.classification import OFFICIAL_WEIGHTS
from scoring.harem.masks import EVERYTHING
from scoring.harem.scenarios import OFFICIAL
from scoring.kinds.contract import Measure, Metric, ReferenceRole
from scoring.kinds.options import Option, Scope
from scoring.notes import translatable

F = Metric("f", translatable("F"))
RATES = (Metric("precision", translatable("Precision")), Metric("recall", translatable("Recall")), F)
_IDENTIFICATION = (
    Metric("gold", translatable("Gold"), is_rate=False),
    Metric("correct", translatable("Correct"), is_rate=False),
    Metric("spurious", translatable("Spurious"), is_rate=False, higher_is_better=False),
    Metric("missing", translatable("Missing"), is_rate=False, higher_is_better=False),
    *RATES,
)
CLASSIFICATION = (
    Metric("gold_max", translatable("Gold maximum"), is_rate=False),
    Metric("system_max", translatable("System maximum"), is_rate=False),
    Metric("score", translatable("Score"), is_rate=False),
    *RATES,
)
STRICT = translatable("Each of the n alternatives of an ALT counts for 1/n.")
RELAXED = translatable("Only the alternative of each ALT that suits the run best counts.")
MEASURES = tuple(
    Measure(name, label, help_text, metrics, F, precision_and_recall=RATES[:2])
    for name, label, help_text, metrics in (
        ("strict.classification", translatable("Classification, strict ALT"), STRICT, CLASSIFICATION),
        ("relaxed.classification", translatable("Classification, relaxed ALT"), RELAXED, CLASSIFICATION),
        ("strict.identification", translatable("Identification, strict ALT"), STRICT, _IDENTIFICATION),
        ("relaxed.identification", translatable("Identification, relaxed ALT"), RELAXED, _IDENTIFICATION),
    )
)
GOLD = ReferenceRole("gold", translatable("Golden collection"), translatable("In the XML of the Second HAREM."))
CONF = ReferenceRole(
    "conf",
    translatable("Taxonomy"),
    translatable("A harem.conf file. Without one, the Second HAREM’s taxonomy is used. Participants can read it."),
    required=False,
    is_public=True,
)
COLLECTION = ReferenceRole(
    "collection",
    translatable("Public collection"),
    translatable("A larger collection in which the gold’s documents hide. Participants then annotate all of it."),
    required=False,
    is_in_signature=False,
)
SCENARIO = Option(
    "scenario",
    translatable("Scenarios"),
    translatable(
        "Each is a mask such as LOCAL(FISICO{*};HUMANO):PESSOA, which “Name =” may precede, or an official one: "
        "total, 2 to 6, or official for all 15. The first is the main one."
    ),
    Scope.MEASURE,
    default=EVERYTHING,
    lists_views=True,
    is_checked=True,
    shortcuts={translatable("Add the 15 official scenarios"): "\n".join(view.definition for view in OFFICIAL.values())},
)
WEIGHTS = Option(
    "weights",
    translatable("Weights"),
    translatable("Of identification, the category, the type and the subtype."),
    Scope.MEASURE,
    default=OFFICIAL_WEIGHTS,
    is_checked=True,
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
    translatable(
        "A mask of what the system looks for, such as PESSOA(*):LOCAL. Its unclassified entities count only there. "
        "In a campaign, every run is then scored in this scenario too."
    ),
    Scope.RUN,
    default=EVERYTHING,
    is_prominent=True,
    is_checked=True,
)
