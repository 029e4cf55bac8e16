"""The permission checks of a challenge. Whatever they do not allow is refused."""

from django.utils import timezone

from campaign.models import Entry, Import, Team
from campaign.permissions import Role, may_change_campaign, may_see_results
from scoring.challenge.contents import Purpose


def may_change_challenge(role: Role) -> bool:
    return may_change_campaign(role) and role.campaign.is_challenge


def may_follow_challenge(role: Role) -> bool:
    """Return whether the role may see the progress, the systems' descriptions and the published initial utterances."""
    return role.campaign.is_challenge and (role.is_organiser or role.is_participant)


def may_work(role: Role) -> bool:
    return role.campaign.is_challenge and role.is_participant


def may_see_entry(role: Role, entry: Entry) -> bool:
    return role.is_organiser or (role.is_participant and entry.team.is_admitted)


def is_designer(role: Role, entry: Entry) -> bool:
    return role.is_participant and role.team == entry.team


def may_design(role: Role, entry: Entry) -> bool:
    """Return whether the role may describe the system, give its initial utterances, review and judge."""
    return is_designer(role, entry) and not role.campaign.is_archived


def may_see_reviews(role: Role, entry: Entry) -> bool:
    """Return whether the role may see all that was sent for the system, with its decisions, results and outputs."""
    return role.is_organiser or is_designer(role, entry)


def may_challenge(role: Role, entry: Entry) -> bool:
    return role.team is not None and entry.is_challenged_by(role.team)


def may_see_desk(role: Role, entry: Entry) -> bool:
    """A team that no longer challenges a system can still read what it wrote."""
    return may_challenge(role, entry) or (role.is_participant and entry.test_sets.filter(team=role.team).exists())


def may_see_test_set(role: Role, entry: Entry, challengers: Team) -> bool:
    """Return whether the role may see the utterances that this team sent, and the decisions on them."""
    return may_see_reviews(role, entry) or (role.is_participant and role.team == challengers)


def may_upload(role: Role, entry: Entry | None, purpose: str) -> bool:
    if entry is None:
        return may_change_challenge(role)
    may_act = may_challenge if purpose == Purpose.DERIVED else is_designer
    return may_act(role, entry) and not role.campaign.is_archived


def may_see_import(role: Role, upload: Import) -> bool:
    """A team's upload is private to that team, like its drafts."""
    return role.is_organiser if upload.team is None else role.is_participant and role.team == upload.team


def may_see_all_analyses(role: Role) -> bool:
    """Return whether the role may see every system's verdicts, utterances and error notes. Organisers share them."""
    if not role.campaign.is_challenge:
        return False
    challenge, now = role.campaign.challenge, timezone.now()
    is_shared = challenge.shows_teams_at(now) if role.is_participant else challenge.shows_public_at(now)
    return role.is_organiser or (is_shared and may_see_results(role))


def may_see_dashboard(role: Role) -> bool:
    """Until results are shared, the dashboard shows a team its own systems and the others' published syntheses."""
    return may_follow_challenge(role) or may_see_all_analyses(role)


def may_see_analysis(role: Role, entry: Entry) -> bool:
    return may_see_reviews(role, entry) or (may_see_all_analyses(role) and entry.team.is_admitted)


def may_read_synthesis(role: Role, entry: Entry) -> bool:
    """Return whether the role may read the system's published synthesis."""
    return may_see_entry(role, entry) or may_see_analysis(role, entry)
