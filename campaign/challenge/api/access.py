"""The path parameters of a challenge in the API."""

from collections.abc import Callable

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from campaign.api.access import CAMPAIGN, CampaignPath
from campaign.api.schemas import Number
from campaign.challenge.permissions import may_follow_challenge
from campaign.challenge.services.guards import Actor
from campaign.models import Entry
from campaign.permissions import Role
from campaign.queries.lookups import arrival_time, require, user_of

CHALLENGE = CAMPAIGN + "/challenge"
ENTRY = CHALLENGE + "/systems/{int:system_id}"


class EntryPath(CampaignPath):
    system_id: Number

    def fetch(
        self,
        request: HttpRequest,
        may: Callable[[Role, Entry], bool],
        among: Callable[[Role], bool] = may_follow_challenge,
    ) -> tuple[Role, Entry]:
        role = self.role(request, among)
        entry = get_object_or_404(role.campaign.challenge.entries.select_related("system__team"), pk=self.system_id)
        require(may(role, entry))
        return role, entry


def actor_of(request: HttpRequest) -> Actor:
    return Actor(user_of(request), at=arrival_time(request))
