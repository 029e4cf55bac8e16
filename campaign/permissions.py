"""Who may see or do what. Pages, downloads and services all ask here, and the default answer is no."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from campaign.models import Campaign, Entry, Import, Phase, Submission, Team, Track, User
from scoring.challenge.contents import Purpose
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


def teams_see_errors(run: Submission, now: datetime) -> bool:
    """They reveal the reference, which all the phases of a track share."""
    if run.phase.errors_shown == Phase.When.AFTER_DEADLINE:
        return all(phase.closes_at <= now for phase in run.track.phases())
    return run.phase.errors_shown == Phase.When.AT_ONCE


def may_see_errors(role: Role, run: Submission, now: datetime) -> bool:
    return may_see_reference(role) or (role.is_participant and role.team == run.team and teams_see_errors(run, now))


def may_register(role: Role) -> bool:
    """Without an invitation. A visitor who is not logged in is asked to do so first."""
    campaign = role.campaign
    is_offered = campaign.is_public and campaign.registration != Campaign.Registration.INVITATION
    return role.team is None and (is_offered or role.is_organiser) and campaign.has_time_left


def has_team(role: Role) -> bool:
    return role.team is not None


def is_involved(role: Role) -> bool:
    return role.is_organiser or role.team is not None


def may_see_runs(role: Role) -> bool:
    return is_involved(role) and not role.campaign.is_challenge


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


def may_change_tracks(role: Role) -> bool:
    """And phases. A challenge campaign has neither."""
    return may_change_campaign(role) and not role.campaign.is_challenge


def may_change_challenge(role: Role) -> bool:
    return may_change_campaign(role) and role.campaign.is_challenge


def may_follow_challenge(role: Role) -> bool:
    """Its progress, its systems' descriptions and their published initial utterances."""
    return role.campaign.is_challenge and (role.is_organiser or role.is_participant)


def may_work(role: Role) -> bool:
    return role.campaign.is_challenge and role.is_participant


def may_see_entry(role: Role, entry: Entry) -> bool:
    return role.is_organiser or (role.is_participant and entry.team.is_admitted)


def is_designer(role: Role, entry: Entry) -> bool:
    return role.is_participant and role.team == entry.team


def may_design(role: Role, entry: Entry) -> bool:
    """Describe the system, give its initial utterances, review and judge."""
    return is_designer(role, entry) and not role.campaign.is_archived


def may_see_reviews(role: Role, entry: Entry) -> bool:
    """All that was sent for the system, with its decisions, results and outputs."""
    return role.is_organiser or is_designer(role, entry)


def may_challenge(role: Role, entry: Entry) -> bool:
    return role.team is not None and entry.is_challenged_by(role.team)


def may_see_desk(role: Role, entry: Entry) -> bool:
    """A team that is taken off a system can still read what it wrote."""
    return may_challenge(role, entry) or (role.is_participant and entry.test_sets.filter(team=role.team).exists())


def may_see_test_set(role: Role, entry: Entry, challengers: Team) -> bool:
    """What was sent, and the decisions on it."""
    return may_see_reviews(role, entry) or (role.is_participant and role.team == challengers)


def may_upload(role: Role, entry: Entry | None, purpose: str) -> bool:
    if entry is None:
        return may_change_challenge(role)
    may_act = may_challenge if purpose == Purpose.DERIVED else is_designer
    return may_act(role, entry) and not role.campaign.is_archived


def may_see_import(role: Role, upload: Import) -> bool:
    """Like a draft, a team's upload is its own."""
    return role.is_organiser if upload.team is None else role.is_participant and role.team == upload.team


def may_see_all_analyses(role: Role) -> bool:
    """Every system's verdicts, with the utterances and the error notes, once the organisers share them."""
    if not role.campaign.is_challenge:
        return False
    challenge, now = role.campaign.challenge, timezone.now()
    is_shared = challenge.shows_teams_at(now) if role.is_participant else challenge.shows_public_at(now)
    return role.is_organiser or (is_shared and may_see_results(role))


def may_see_dashboard(role: Role) -> bool:
    """Until results are shared, a team finds its own systems there, and the syntheses that others have published."""
    return may_follow_challenge(role) or may_see_all_analyses(role)


def may_see_analysis(role: Role, entry: Entry) -> bool:
    return may_see_reviews(role, entry) or (may_see_all_analyses(role) and entry.team.is_admitted)


def may_read_synthesis(role: Role, entry: Entry) -> bool:
    """What its team has published."""
    return may_see_entry(role, entry) or may_see_analysis(role, entry)
