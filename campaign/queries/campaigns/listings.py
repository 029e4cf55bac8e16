from django.db.models import Count, Q, QuerySet

from campaign.models import Campaign, Team, User


def public_campaigns() -> QuerySet[Campaign]:
    return _for_cards(Campaign.objects.filter(is_public=True).exclude(status=Campaign.Status.DRAFT))


def campaigns_of(user: User) -> QuerySet[Campaign]:
    organised, entered = user.organised_campaigns.values("pk"), user.memberships.values("campaign")
    return _for_cards(
        Campaign.objects.filter(Q(pk__in=organised) | Q(pk__in=entered) | Q(pk__in=user.annotating.values("campaign")))
    )


def _for_cards(campaigns: QuerySet[Campaign]) -> QuerySet[Campaign]:
    team_count = Count("teams", filter=Q(teams__status=Team.Status.ADMITTED, teams__is_baseline=False))
    return campaigns.annotate(team_count=team_count).prefetch_related("tracks", "phases").order_by("-status", "-pk")
