"""The systems' profiles side by side. Nothing here orders systems by their results."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q

from campaign.challenge.queries.cases import classes_of, main_versions, verdicts_of
from campaign.challenge.queries.utterances import spellings_of
from campaign.models import Basis, DerivedUtterance, Entry, Review, State, SystemVersion
from scoring.challenge.analysis import NO_RATE, Analysis, Rate
from scoring.challenge.classes import NO_LABEL, Grouping, Keys
from scoring.challenge.wording import folded
from scoring.rates import rate

BREAKING_RATE = 0.2
_BY_DESIGNERS = (Basis.PAGE, Basis.FILE, Basis.UNDO)


@dataclass(frozen=True)
class Profile:
    entry: Entry
    version: SystemVersion
    analysis: Analysis
    single_challenger_classes: Container[Keys]
    """The classes whose results rest on only one of the system's several challengers."""
    approved: int
    reviewed: int
    rejected: int
    """The number of reviewed utterances that were rejected at least once."""

    @property
    def unjudged(self) -> int:
        return self.approved - self.analysis.overall.judged

    @property
    def rejection_rate(self) -> float | None:
        return rate(self.rejected, self.reviewed)


@dataclass(frozen=True)
class ClassRow:
    keys: Keys
    name: str
    cells: list[tuple[Profile, Rate]]

    @property
    def tested(self) -> list[Rate]:
        return [own for _, own in self.cells if own.judged]

    @property
    def lowest(self) -> float:
        return min(own.value or 0 for own in self.tested)

    @property
    def has_single_challenger(self) -> bool:
        return any(self.keys in profile.single_challenger_classes for profile, _ in self.cells)

    @property
    def is_thin(self) -> bool:
        return any(own.is_thin for own in self.tested)


@dataclass(frozen=True)
class Dashboard:
    profiles: list[Profile]
    lines: list[ClassRow]
    has_classes: bool

    @property
    def breakers(self) -> list[ClassRow]:
        """Return the classes on which at least two systems were tested, and on which all of those fail often."""
        shared = [line for line in self.lines if len(line.tested) > 1 and line.keys != NO_LABEL]
        return sorted((line for line in shared if line.lowest >= BREAKING_RATE), key=lambda line: -line.lowest)


def dashboard_of(entries: list[Entry], *, is_lenient: bool) -> Dashboard:
    if not entries:
        return Dashboard([], [], has_classes=False)
    utterances = DerivedUtterance.objects.filter(entry__in=entries)
    classes, versions = classes_of(entries[0].challenge), main_versions(entries)
    grouping = Grouping(spellings_of(utterances), classes)
    cases, counts = verdicts_of(versions.values()), _counts(entries)
    profiles = []
    for entry in entries:
        analysis = Analysis(cases[versions[entry.pk].pk], is_lenient=is_lenient)
        single_challenger_classes = analysis.lone_challengers(grouping)
        figures = (counts[entry.pk, name] for name in ("approved", "reviewed", "rejected"))
        profiles.append(Profile(entry, versions[entry.pk], analysis, single_challenger_classes, *figures))
    rates = [{row.keys: row.rate for row in profile.analysis.rows(grouping)} for profile in profiles]
    lines = []
    for keys in {keys for own in rates for keys in own}:
        cells = [(profile, own.get(keys, NO_RATE)) for profile, own in zip(profiles, rates, strict=True)]
        lines.append(ClassRow(keys, grouping.name(keys), cells))
    return Dashboard(profiles, sorted(lines, key=lambda line: (not line.name, folded(line.name))), bool(classes))


def _counts(entries: list[Entry]) -> Counter[tuple[int, str]]:
    """Count the approved, reviewed and rejected utterances.

    An undone rejection does not count, nor does a review by an import or an organiser.
    """
    counts: Counter[tuple[int, str]] = Counter()
    is_decided = Q(review__basis__in=_BY_DESIGNERS, review__decision__in=(State.APPROVED, State.REJECTED))
    by_entry = DerivedUtterance.objects.filter(entry__in=entries).values_list("entry")
    figures = {"approved": Count("pk", filter=Q(state=State.APPROVED)), "decided": Count("pk", filter=is_decided)}
    for entry, approved, decided in by_entry.annotate(**figures):
        counts[entry, "approved"], counts[entry, "reviewed"] = approved, decided

    later = Review.objects.filter(revision=OuterRef("revision"), pk__gt=OuterRef("pk"))
    rejections = Review.objects.filter(~Exists(later), decision=State.REJECTED, basis__in=_BY_DESIGNERS)
    rejected = DerivedUtterance.objects.filter(entry__in=entries, pk__in=rejections.values("revision__utterance"))
    for entry, count, decided in rejected.values_list("entry").annotate(count=Count("pk"), decided=figures["decided"]):
        counts[entry, "rejected"] = count
        counts[entry, "reviewed"] += count - decided
    return counts
