import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import Count, Exists, F, OuterRef, Subquery

from campaign.challenge.queries.utterances import Utterances
from campaign.models import Basis, DerivedUtterance, Entry, Result, SystemVersion, User
from campaign.models.results import VERDICTS, ResultQuerySet
from scoring.challenge.analysis import UNJUDGED
from scoring.challenge.meanings import same_facts

RELABELLED, AUTOMATIC = "relabelled", "automatic"


def relabelled(verdicts: ResultQuerySet) -> ResultQuerySet:
    """Keep the verdicts whose utterance has been given other labels since it was judged."""
    return verdicts.exclude(revision__labels=F("utterance__current__labels"))


def with_verdict(approved: Utterances, version: SystemVersion, verdict: str) -> Utterances:
    verdicts = Result.objects.verdicts().filter(version=version, utterance=OuterRef("pk"))
    if verdict == RELABELLED:
        return approved.filter(Exists(relabelled(verdicts)))
    if verdict == AUTOMATIC:
        return approved.filter(Exists(verdicts.automatic()))
    return approved.filter(~Exists(verdicts) if verdict == UNJUDGED else Exists(verdicts.filter(verdict=verdict)))


def results_for(version: SystemVersion, utterances: Iterable[DerivedUtterance] | Utterances) -> dict[int, Result]:
    standing = version.results.standing().filter(utterance__in=utterances).select_related("carried_from")
    return {result.utterance_id: result for result in standing}


def verdict_counts(version: SystemVersion) -> dict[str, int]:
    counts = dict(version.results.verdicts().counted().values_list("verdict").annotate(Count("pk")))
    return {verdict: counts.get(verdict, 0) for verdict in VERDICTS}


def last_verdict(version: SystemVersion, user: User | None) -> Result | None:
    given = version.results.verdicts().filter(author=user, basis=Basis.PAGE)
    return given.select_related("utterance__test_set__team", "utterance__initial", "revision").order_by("pk").last()


def last_judgement(version: SystemVersion, utterance: DerivedUtterance) -> Result | None:
    """Return the latest result that has a verdict, even if it was undone. It prefills the form."""
    return version.results.filter(utterance=utterance).exclude(verdict="").order_by("pk").last()


class EarlierVerdicts:
    """The verdicts that people gave on the outputs for some utterances, in all the versions of a system."""

    def __init__(self, entry: Entry, utterances: Collection[DerivedUtterance] | Utterances) -> None:
        self._ignored, self._by_utterance = entry.ignored_keys, defaultdict(list)
        given = Result.objects.by_people().filter(utterance__in=utterances).exclude(output="")
        for result in given.order_by("-version"):
            self._by_utterance[result.utterance_id].append(result)

    def on_the_same_facts(self, result: Result) -> Result | None:
        earlier = (each for each in self._by_utterance[result.utterance_id] if each.version_id < result.version_id)
        return next((each for each in earlier if same_facts(each.meaning, result.meaning, self._ignored)), None)


def verdicts_to_carry(version: SystemVersion) -> list[tuple[Result, Result]]:
    """Pair each output that has no verdict with the latest earlier result that a person judged for the same facts."""
    entry, waiting = version.system.entry, version.results.standing().counted().filter(verdict="").exclude(output="")
    earlier = EarlierVerdicts(entry, entry.utterances.filter(pk__in=waiting.values("utterance")))
    return [(own, found) for own in waiting if (found := earlier.on_the_same_facts(own))]


class Checks(NamedTuple):
    automatic: int
    checked: int
    """People have judged this many outputs that first had an automatic verdict."""
    overturned: int


def checks_of(version: SystemVersion) -> Checks:
    earlier = version.results.filter(utterance=OuterRef("utterance"), output=OuterRef("output"), basis=Basis.AUTOMATIC)
    last_automatic = Subquery(earlier.order_by("-pk").values("verdict")[:1])
    given = version.results.by_people().counted().filter(carried_from=None).annotate(first=last_automatic)
    pairs = list(given.filter(first__gt="").values_list("first", "verdict"))
    return Checks(version.results.automatic().counted().count(), len(pairs), sum(old != new for old, new in pairs))


def sample_to_check(approved: Utterances, version: SystemVersion, size: int) -> Utterances:
    """Return enough automatic verdicts for `size` to have been checked. The draw is random, but always the same."""
    candidates = with_verdict(approved, version, AUTOMATIC).values_list("pk", flat=True)
    drawn = sorted(candidates, key=lambda pk: hashlib.sha256(f"{version.pk} {pk}".encode()).digest())
    return approved.filter(pk__in=drawn[: max(size - checks_of(version).checked, 0)])
