from campaign.models.accounts import User
from campaign.models.campaigns import Campaign, Phase
from campaign.models.invitations import Invitation
from campaign.models.jobs import Job
from campaign.models.submissions import Evaluation, Score, Submission
from campaign.models.teams import Membership, System, SystemVersion, Team
from campaign.models.tracks import Board, ReferenceFile, Track, TrackFile

__all__ = [
    "Board",
    "Campaign",
    "Evaluation",
    "Invitation",
    "Job",
    "Membership",
    "Phase",
    "ReferenceFile",
    "Score",
    "Submission",
    "System",
    "SystemVersion",
    "Team",
    "Track",
    "TrackFile",
    "User",
]
