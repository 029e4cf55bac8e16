"""The effects of deleting an account, and the reasons that can prevent it."""

from dataclasses import dataclass

from campaign.models import Campaign, Team, User
from campaign.queries.campaigns.participants import has_handed_in


@dataclass(frozen=True)
class DeletionEffects:
    is_last_administrator: bool
    needing_an_organiser: list[Campaign]
    """These campaigns have no other organiser, and are not archived."""
    left_archived: list[Campaign]
    """These archived campaigns have no other organiser, so nobody could reopen them."""
    teams_on_record: list[Team]
    """These teams keep the account as a member, under the name “Deleted account”."""
    teams_left_empty: list[Team]
    """These are the teams on record that have no other member."""
    teams_deleted: list[Team]

    @property
    def is_possible(self) -> bool:
        return not (self.is_last_administrator or self.needing_an_organiser)


def deletion_effects(user: User) -> DeletionEffects:
    others = User.objects.filter(is_deleted=False).exclude(pk=user.pk)
    organised_alone = list(Campaign.objects.filter(organisers=user).exclude(organisers__in=others))
    teams = Team.objects.filter(members=user).select_related("campaign")
    on_record = [team for team in teams if team.campaign.is_archived or has_handed_in(team)]
    sole_member_teams = list(teams.exclude(members__in=others))
    return DeletionEffects(
        is_last_administrator=user.is_administrator and not others.filter(is_administrator=True).exists(),
        needing_an_organiser=[campaign for campaign in organised_alone if not campaign.is_archived],
        left_archived=[campaign for campaign in organised_alone if campaign.is_archived],
        teams_on_record=on_record,
        teams_left_empty=[team for team in sole_member_teams if team in on_record],
        teams_deleted=[team for team in sole_member_teams if team not in on_record],
    )
