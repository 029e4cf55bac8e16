"""`python -m tests.support.seeding KIND TEAMS QUOTA < REFERENCE` opens a campaign on the environment's site.

It prints, in JSON, each team's tokens and system version.
"""

import json
import sys

from campaign.cli.startup import load_site
from campaign.config.data_dir import data_dir


def seed(kind, team_count, quota, reference):
    from django.conf import settings
    from django.core.management import call_command

    from campaign.models import SystemVersion, Token, Track
    from campaign.services.accounts import tokens
    from campaign.services.campaigns import lifecycle, tracks
    from scoring.sources import Source
    from tests.support import make

    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    call_command("migrate", verbosity=0)
    campaign = make.draft(make.user("organiser"), "night", is_public=True)
    make.phase(campaign, quota=quota)
    tracks.save_track(Track(campaign=campaign, name="Main", kind_name=kind), {"gold": [Source("gold", reference)]})
    lifecycle.open_campaign(campaign)
    for number in range(team_count):
        member = make.user(f"member{number}")
        team = make.team(campaign, member, f"T{number}")
        version = SystemVersion.objects.get(system__team=team)
        token, *others = (tokens.issue(Token(user=member, name=name)) for name in "abcd")
        yield {"token": token, "other_tokens": others, "version_id": version.pk}


if __name__ == "__main__":
    load_site(data_dir())
    print(json.dumps(list(seed(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.stdin.buffer.read()))))
