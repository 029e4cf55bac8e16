import pytest
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.contrib.sessions.models import Session
from django.db import connection
from django.urls import reverse

from campaign.models import AuditEntry, Campaign, Invitation, Mail, Team, Token, User
from campaign.services import db
from campaign.services.accounts import tokens
from campaign.services.audit.authorship import on_behalf_of
from campaign.services.campaigns import annotators, invitations, lifecycle, teams
from campaign.services.notifications import outbox
from scoring.sources import Source
from tests.support import archives, challenges, make

pytestmark = pytest.mark.django_db
MARK = "xqzleaver"  # in each of the person's names and addresses, and in nothing else


def delete(client, password=make.PASSWORD):
    return client.post("/accounts/delete/", {"password": password}, follow=True)


def is_deleted(user):
    return User.objects.get(pk=user.pk).is_deleted


def tables_with_the_mark():
    found = {"sessions" for session in Session.objects.all() if MARK in str(session.get_decoded()).lower()}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            if MARK in str(cursor.fetchall()).lower():
                found.add(table)
    return found


def rename(user, word):
    user.name, user.email = f"{word} {MARK.title()}", f"{word}.{MARK}@example.org"
    user.save()
    EmailAddress.objects.update_or_create(user=user, defaults={"email": user.email, "verified": True, "primary": True})


def invite(campaign, by, address):
    invitation = Invitation(campaign=campaign, purpose="organise", invited_by=by, email=address)
    invitations.invite(invitation)
    invitations.mail(invitation)


def act_in_every_role(cast):
    """Under one name and address, then under others. Returns the challenge."""
    leaver, others = cast.owner, {"rival": cast.rival, "third": cast.stranger}
    rename(leaver, "early")
    invite(cast.campaign, cast.organiser, leaver.email)
    with on_behalf_of(leaver):
        lifecycle.add_organiser(cast.campaign, leaver)
        cast.campaign.contact = leaver.email.upper()
        db.save(cast.campaign)
        invite(cast.campaign, leaver, "friend@example.org")
        annotators.set_annotation(cast.track, is_open=True)
        annotators.hand_in(make.annotator(cast.campaign, leaver, "XL"), cast.track, Source("mine.txt", b"miel"))
        teams.remove_member(cast.team, cast.teammate)
        make.scored_run(cast.team, "ruche")
        make.scored_run(cast.rivals, "ruche\ncouvain")
    rename(leaver, "late")
    challenge = type(cast)(**others, owner=leaver, campaign=challenges.campaign(cast.organiser))
    challenge.team = challenges.team(challenge.campaign, leaver, "OWN")
    challenge.entry = challenges.entry(challenge.team, "Rail", ["un billet pour Tours", "le train de midi"])
    challenge.version = challenge.entry.system.versions.get()
    challenge.rivals, challenge.thirds = (
        challenges.team(challenge.campaign, each, code.upper()) for code, each in others.items()
    )
    archives.play_challenge(challenge)
    make.team(make.campaign(cast.organiser, "idle"), leaver, "IDLE")
    annotated = make.campaign(cast.organiser, "annotated")
    with on_behalf_of(leaver):
        make.annotator(annotated, leaver, "XL")
    for campaign in (cast.campaign, annotated):
        archives.load(archives.export(campaign), cast.stranger)
    tokens.issue(Token(user=leaver, name=MARK))
    SocialAccount.objects.create(user=leaver, provider="orcid", uid=MARK)
    EmailAddress.objects.create(user=leaver, email=f"next.{MARK}@example.org")
    outbox.post(f"next.{MARK}@example.org", "Confirm it", "A link.")
    Mail.objects.create(reader=leaver)
    return challenge


def test_person_goes_from_every_table_and_archive_while_the_record_stays(cast, client_of, with_mail):
    challenge, leaver = act_in_every_role(cast), cast.owner
    laptop, phone, organiser = client_of(None), client_of(None), client_of(cast.organiser)
    for client in (laptop, phone):
        client.post("/accounts/login/", {"login": leaver.email, "password": make.PASSWORD})
    figures = [
        reverse("leaderboard_export", args=["bees", "french", "json"]),
        challenge.entry.url("results_file", challenge.version.pk, "csv"),
        challenge.entry.url("analysis_file", "rates", "csv"),
    ]
    both = (cast.campaign, challenge.campaign)
    before, exported = [organiser.get(url) for url in figures], [archives.export(each) for each in both]
    logged = set(AuditEntry.objects.values_list("pk", flat=True))
    assert tables_with_the_mark() >= {"sessions", "campaign_auditentry", "campaign_campaign", "campaign_mail"}

    assert "Your account is deleted" in delete(laptop).text

    assert tables_with_the_mark() == set()
    assert (leaver.notifications.count(), Mail.objects.count()) == (0, 0)
    assert phone.get("/accounts/profile/").status_code == 302
    assert logged < set(AuditEntry.objects.values_list("pk", flat=True))
    assert [(200, organiser.get(url).content) for url in figures] == [(old.status_code, old.content) for old in before]
    for campaign, old in zip(both, exported, strict=True):
        new = archives.export(campaign)
        assert [path for path, content in new.items() if MARK.encode() in content.lower()] == []
        assert b".invalid" not in new["records/people.jsonl"]
        for table in ("runs", "scores", "references", "members", "revisions", "reviews", "results", "syntheses"):
            assert archives.records(new, table) == archives.records(old, table)
        assert archives.load(new, cast.stranger).teams.count() == campaign.teams.count()
    run = reverse("run", args=["bees", cast.team.pk, 1])
    for url in (run, cast.team.get_absolute_url(), "/c/bees/organise/teams/", "/c/bees/organise/log/"):
        page = organiser.get(url).text
        assert ("Deleted account" in page, ".invalid" in page) == (True, False), url
    bearer = {"Authorization": f"Bearer {tokens.issue(Token(user=cast.organiser, name='script'))}"}
    [member] = organiser.get(f"/api/v1/campaigns/bees/teams/{cast.team.pk}", headers=bearer).json()["members"]
    assert member == {"id": leaver.pk, "name": "Deleted account", "email": ""}
    phone.post("/accounts/signup/", {"name": "Again", "email": leaver.email, "password1": make.PASSWORD})
    assert not User.objects.get(email=leaver.email).teams.exists()


def test_organiser_invites_a_member_into_a_team_that_nobody_is_left_in(cast, client_of):
    make.scored_run(cast.rivals, "ruche")
    delete(client_of(cast.rival))
    assert all(member.is_deleted for member in cast.rivals.members.all())
    client_of(cast.organiser).post(cast.rivals.get_absolute_url(), {"email": cast.stranger.email})
    client_of(cast.stranger).post(Invitation.objects.get().get_absolute_url())
    assert cast.stranger in cast.rivals.members.all()


def test_wrong_passwords_delete_nothing_and_are_counted(client_of):
    client = client_of(user := make.user("owner"))
    assert ["not your password" in delete(client, "a wrong guess").text for _ in range(5)] == [True] * 5
    assert "Too many" in delete(client).text
    assert not is_deleted(user)


def test_last_administrator_stays_until_there_is_another(client_of):
    client = client_of(first := make.user("first", is_administrator=True))
    assert "only administrator" in delete(client).text
    assert not is_deleted(first)
    second = client_of(make.user("second", is_administrator=True))
    delete(client)
    assert "only administrator" in delete(second).text
    assert "Deleted account" not in second.get("/people/").text
    assert second.post(f"/people/{first.pk}/reset-link/").status_code == 404


def test_only_organiser_first_hands_over_or_archives(cast, client_of):
    client = client_of(cast.organiser)
    assert "only organiser of" in delete(client).text
    assert not is_deleted(cast.organiser)
    lifecycle.archive_campaign(cast.campaign)
    assert "archived for good" in client.get("/accounts/delete/").text
    delete(client)
    assert is_deleted(cast.organiser)
    assert client.get("/c/bees/").status_code == 200
    assert archives.load(archives.export(cast.campaign), cast.stranger).teams.count() == 2


def test_team_goes_with_its_last_member_only_if_it_handed_in_nothing(cast, client_of):
    make.run(cast.team, "ruche")
    owner, teammate, rival = map(client_of, (cast.owner, cast.teammate, cast.rival))
    assert "it has handed in nothing" in rival.get("/accounts/delete/").text
    delete(rival)
    delete(owner)
    leaving = teammate.post(reverse("remove_member", args=["bees", cast.team.pk, cast.teammate.pk]), follow=True)
    assert "needs a member" in leaving.text
    assert "nobody to act for it" in teammate.get("/accounts/delete/").text
    delete(teammate)
    assert list(Team.objects.all()) == [cast.team]
    assert Campaign.objects.get().has_participants


def test_claiming_an_address_erases_nothing_of_its_owner(cast, client_of, with_mail):
    invite(cast.campaign, cast.organiser, "wanted@example.org")
    EmailAddress.objects.create(user=cast.stranger, email="wanted@example.org")
    delete(client_of(cast.stranger))
    assert is_deleted(cast.stranger)
    assert [Invitation.objects.count(), Mail.objects.count()] == [1, 1]
    assert AuditEntry.objects.filter(name="wanted@example.org").exists()


def test_without_mail_an_address_gives_no_right_over_other_peoples_campaigns(cast, client_of):
    own = make.campaign(cast.stranger, "wasps")
    lifecycle.add_organiser(own, cast.rival)
    for campaign in (cast.campaign, own):
        campaign.contact = cast.stranger.email
        db.save(campaign)
    stand_in = User.objects.create(
        name="Imported", email="x@archive.invalid", is_stand_in=True, former_email=cast.stranger.email
    )
    delete(client_of(cast.stranger))
    assert (is_deleted(cast.stranger), is_deleted(stand_in)) == (True, False)
    assert [each.contact for each in Campaign.objects.order_by("pk")] == [cast.stranger.email, ""]
    naming = AuditEntry.objects.filter(stored_differences__icontains=cast.stranger.email)
    assert [entry.campaign for entry in naming] == [cast.campaign]
