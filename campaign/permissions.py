"""Who may see or do what. Pages, downloads and services all ask here, and the default answer is no."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.models import AnonymousUser

from campaign.models import Campaign, Team, Track, User
from scoring.contract import View


@dataclass(frozen=True)
class Role:
    """What one visitor is to one campaign. A site's administrator is nothing special to a campaign."""

    campaign: Campaign
    user: User | None = None
    is_organiser: bool = False
    team: Team | None = None

    @classmethod
    def of(cls, user: User | AnonymousUser, campaign: Campaign) -> "Role":
        if not isinstance(user, User):
            return cls(campaign)
        is_organiser = campaign.organisers.filter(pk=user.pk).exists()
        return cls(campaign, user, is_organiser, campaign.teams.filter(members=user).first())

    @property
    def is_participant(self) -> bool:
        return self.team is not None and self.team.is_admitted


def may_see_campaign(role: Role) -> bool:
    return may_see_results(role) or role.team is not None


def may_see_results(role: Role) -> bool:
    """Tracks, leaderboards and the list of teams."""
    return role.is_organiser or role.is_participant or (role.campaign.is_public and not role.campaign.is_draft)


def may_organise(role: Role) -> bool:
    return role.is_organiser


def may_change_campaign(role: Role) -> bool:
    return role.is_organiser and not role.campaign.is_archived


def may_see_reference(role: Role) -> bool:
    return role.is_organiser


def may_see_view(role: Role, view: View) -> bool:
    return may_see_reference(role) if view.secret else may_see_campaign(role)


def may_register(role: Role) -> bool:
    """Without an invitation. A visitor who is not logged in is asked to do so first."""
    campaign = role.campaign
    is_offered = campaign.is_public and campaign.registration != Campaign.Registration.INVITATION
    return role.team is None and (is_offered or role.is_organiser) and campaign.has_time_left


def has_team(role: Role) -> bool:
    return role.team is not None


def is_involved(role: Role) -> bool:
    return role.is_organiser or role.team is not None


def may_see_team(role: Role, team: Team) -> bool:
    """Its members' addresses, its invitations, its runs and their files."""
    return role.is_organiser or role.team == team


def may_change_team(role: Role, team: Team) -> bool:
    return may_see_team(role, team) and not role.campaign.is_archived


def may_invite(role: Role, team: Team | None) -> bool:
    """Into a team or, with none, into the campaign."""
    return may_change_team(role, team) if team else may_change_campaign(role)


def may_download_files(role: Role, track: Track, now: datetime) -> bool:
    """The files of a track that belongs to one phase, such as a test set, wait for that phase."""
    has_begun = track.only_phase is None or track.only_phase.opens_at <= now
    return role.is_organiser or (role.is_participant and has_begun)
