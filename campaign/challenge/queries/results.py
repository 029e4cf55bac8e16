from collections.abc import Iterable

from django.db.models import Count, Exists, F, OuterRef, Subquery

from campaign.challenge.queries.utterances import Utterances
from campaign.models import Basis, DerivedUtterance, Result, SystemVersion, User
from campaign.models.results import VERDICTS, ResultQuerySet
from scoring.challenge.analysis import UNJUDGED

RELABELLED = "relabelled"


def relabelled(verdicts: ResultQuerySet) -> ResultQuerySet:
    """Keep the verdicts whose utterance has been given other labels since it was judged."""
    return verdicts.exclude(revision__labels=F("utterance__current__labels"))


def with_verdict(approved: Utterances, version: SystemVersion, verdict: str) -> Utterances:
    verdicts = Result.objects.verdicts().filter(version=version, utterance=OuterRef("pk"))
    if verdict == RELABELLED:
        return approved.filter(Exists(relabelled(verdicts)))
    return approved.filter(~Exists(verdicts) if verdict == UNJUDGED else Exists(verdicts.filter(verdict=verdict)))


def results_for(version: SystemVersion, utterances: Iterable[DerivedUtterance] | Utterances) -> dict[int, Result]:
    standing = version.results.standing().filter(utterance__in=utterances).select_related("carried_from")
    return {result.utterance_id: result for result in standing}


def verdict_counts(version: SystemVersion) -> dict[str, int]:
    counts = dict(version.results.verdicts().counted().values_list("verdict").annotate(Count("pk")))
    return {verdict: counts.get(verdict, 0) for verdict in VERDICTS}


def last_verdict(version: SystemVersion, user: User | None) -> Result | None:
    given = version.results.verdicts().filter(author=user, basis=Basis.PAGE)
    return given.select_related("utterance__test_set__team", "revision").order_by("pk").last()


def last_judgement(version: SystemVersion, utterance: DerivedUtterance) -> Result | None:
    """Return the latest result that has a verdict, even if it was undone. It prefills the form."""
    return version.results.filter(utterance=utterance).exclude(verdict="").order_by("pk").last()


def verdicts_to_carry(version: SystemVersion) -> list[Result]:
    """For each output without a verdict, return the latest verdict that an earlier version got for the same output."""
    earlier = Result.objects.verdicts().filter(version__system=version.system_id, version__lt=version.pk)
    same = earlier.filter(utterance=OuterRef("utterance"), output=OuterRef("output")).order_by("-version")
    waiting = version.results.standing().counted().filter(verdict="").exclude(output="")
    return list(Result.objects.filter(pk__in=waiting.values(source=Subquery(same.values("pk")[:1]))))
