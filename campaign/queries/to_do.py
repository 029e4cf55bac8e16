from dataclasses import dataclass
from datetime import datetime

from campaign.models import Campaign, Challenge, Phase


@dataclass(frozen=True)
class Item:
    """One thing that waits for a person."""

    icon: str
    text: str
    campaign: Campaign
    url: str
    schedule: Phase | Challenge | None = None
    """It names the deadline's time zone."""
    deadline: datetime | None = None
