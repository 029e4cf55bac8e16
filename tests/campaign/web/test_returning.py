"""People who are turned away, removed or interrupted, and what happens when they come back."""

import re

import pytest
from django.core import mail

from campaign.models import AuditEntry, Campaign, Team, Track
from campaign.queries.campaigns.annotators import lists_of
from campaign.services.accounts.deletion import delete_account
from campaign.services.campaigns import annotators, teams
from scoring.sources import Source
from tests.support import make
from tests.support.mail import send_all_mail


@pytest.mark.parametrize("registration", ["open", "invitation"])
def test_team_that_was_turned_away_needs_approval_to_come_back(cast, client_of, registration):
    Campaign.objects.update(is_public=False, registration=registration)
    link = make.invitation(cast.campaign, "register", is_reusable=True).get_absolute_url()
    visitor, organiser = client_of(cast.stranger), client_of(cast.organiser)
    visitor.get(link)
    visitor.post(link, {"name": "First", "code": "ONE"})
    team = Team.objects.get(code="ONE")
    organiser.post(f"/c/bees/organise/teams/{team.pk}/refuse/")
    assert "Your team was not admitted" in visitor.get("/notifications/").text
    teams.remove_member(team, cast.stranger)
    assert link not in visitor.get("/").text

    visitor.post(link, {"name": "Second", "code": "TWO"})
    team = Team.objects.get(code="TWO")
    assert team.status == "pending"
    assert "1 team waits for your approval" in organiser.get("/notifications/").text
    organiser.post(f"/c/bees/organise/teams/{team.pk}/admit/")
    assert "Your team is admitted" in visitor.get("/notifications/").text


def test_removed_annotator_comes_back_under_the_same_initials(cast, client_of):
    annotators.set_annotation(cast.track, is_open=True)
    annotator = make.annotator(cast.campaign, cast.stranger, "ZZ")
    annotators.hand_in(annotator, cast.track, Source("mine.txt", b"miel"))
    annotators.dismiss(annotator)
    link = make.invitation(cast.campaign, "annotate", is_reusable=True).get_absolute_url()
    assert "There is a list under these initials" in client_of(cast.rival).post(link, {"initials": "ZZ"}).text
    back = client_of(cast.stranger)
    back.post(link, {"initials": "ZZ2"})
    back.post("/c/bees/tracks/french/your-list/", {"text": "cire"})
    lists = lists_of(Track.objects.get())
    assert (list(lists), lists["ZZ"].as_source().data) == (["AB1", "ZZ"], b"cire")


def test_invitation_outlasts_confirming_the_address_in_another_browser(cast, client_of, with_mail):
    link, first = make.invitation(cast.campaign, "join", team=cast.team).get_absolute_url(), client_of(None)
    first.get(link)
    first.post("/accounts/signup/", {"name": "New", "email": "new@example.org", "password1": make.PASSWORD})
    send_all_mail()
    other = client_of(None)
    other.post(re.search(r"/accounts/confirm-email/\S+", mail.outbox[0].body)[0])
    assert (
        link
        in other.post("/accounts/login/", {"login": "new@example.org", "password": make.PASSWORD}, follow=True).text
    )


def test_log_says_what_happened_to_lists_invitations_and_accounts(cast, client_of):
    def last(subject):
        entry = AuditEntry.objects.filter(subject=subject).first()
        return entry.action, [(each.old, each.new) for each in entry.differences if each.label != "signature"]

    annotators.change_lists(cast.track, [Source("EF.txt", b"miel")])
    assert last("reference") == ("changed", [("AB1.txt", "AB1.txt, EF.txt")])
    client_of(cast.stranger).post(make.invitation(cast.campaign, "join", team=cast.team).get_absolute_url())
    assert last("invitation") == ("accepted", [("", "To join a team"), ("", "Team OWN")])
    make.run(cast.team, "ruche")
    delete_account(cast.stranger)
    assert last("member") == ("account-deleted", [("", "Team OWN")])
