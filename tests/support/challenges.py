"""A challenge campaign for tests, and its steps in a word each."""

from datetime import timedelta
from types import SimpleNamespace

from django.utils import timezone

from campaign.challenge.queries.draft_hashes import hash_of_drafts
from campaign.challenge.services import imports, initials, judging, reviewing, sending
from campaign.challenge.services.guards import Actor
from campaign.models import Basis, Campaign, Challenge, Import, System, Team
from campaign.services import db
from campaign.services.campaigns import lifecycle, teams
from scoring.challenge.records import Decision, DerivedWording, InitialWording, Judgement, Reason
from scoring.sources import Source
from tests.support import make


def campaign(organiser, slug="duel"):
    made = make.draft(organiser, slug, method=Campaign.Method.CHALLENGE)
    made.challenge.writing_deadline = timezone.now() + timedelta(days=7)
    made.challenge.validation_deadline = timezone.now() + timedelta(days=14)
    db.save(made.challenge)
    lifecycle.open_campaign(made)
    return made


def team(campaign, founder, code, **fields):
    made = Team(campaign=campaign, code=code, name=f"Team {code}", **fields)
    teams.register_team(made, founder)
    return made


def entry(team, name, texts):
    made = teams.declare_system(System(team=team, name=name), "1").system.entry
    actor = Actor(team.members.first())
    initials.write(made, [InitialWording(None, text) for text in texts], actor)
    initials.publish(made, hash_of_drafts(made.initials.all()), actor)
    return made


def with_cast():
    people = {name: make.user(name) for name in ("organiser", "owner", "teammate", "rival", "third", "stranger")}
    made = campaign(people["organiser"])
    own = team(made, people["owner"], "OWN", laboratory="Lab Été")
    teams.add_member(own, people["teammate"])
    rail = entry(own, "Rail", ["un billet pour Tours", "le train de midi"])
    rivals, thirds = team(made, people["rival"], "RIV"), team(made, people["third"], "THIRD", laboratory="lab ete")
    version = rail.system.versions.get()
    return SimpleNamespace(**people, campaign=made, team=own, rivals=rivals, thirds=thirds, entry=rail, version=version)


def close(*deadlines):
    Challenge.objects.update(**dict.fromkeys(deadlines, timezone.now() - timedelta(minutes=2)))


def get(challenge, tag, team=None):
    initial, number = tag.split(".")
    return challenge.entry.utterances.get(
        test_set__team=team or challenge.rivals, initial_number=initial, number=number
    )


def send(challenge, texts, team=None, labels=("INCISE",), **fields):
    team = team or challenge.rivals
    wordings = [DerivedWording(*map(int, tag.split(".")), text, labels, **fields) for tag, text in texts.items()]
    return sending.send(challenge.entry, team, wordings, Actor(team.members.first(), Basis.FILE))


def decision(utterance, approves=True, **fields):
    """As the review form would post it, for the utterance as it stands."""
    fields = {"seen_review": utterance.review_id or 0, "reason": None if approves else Reason.DOMAIN, **fields}
    return Decision(utterance.full_id, utterance.sent.number, approves, **fields)


def decide(challenge, tag, approves=True, **fields):
    return reviewing.decide(
        challenge.entry, [decision(get(challenge, tag), approves, **fields)], Actor(challenge.owner)
    )[0]


def approved(challenge, texts):
    send(challenge, texts)
    for tag in texts:
        decide(challenge, tag)


def judge(challenge, tag, verdict=None, version=None, team=None, **fields):
    judgement = Judgement(get(challenge, tag, team).full_id, verdict, **fields)
    return judging.record(version or challenge.version, [judgement], Actor(challenge.owner))[0]


def preview(challenge, purpose, *contents, work=make.drain_queue, **fields):
    team = {"derived": challenge.rivals, "past": None}.get(purpose, challenge.team)
    upload = Import(challenge=challenge.campaign.challenge, purpose=purpose, encoding="auto", team=team, **fields)
    upload.entry, upload.author = (challenge.entry, team.members.first()) if team else (None, challenge.organiser)
    upload = imports.start(
        upload, [each if isinstance(each, Source) else Source("sheet.csv", each.encode()) for each in contents]
    )
    work()
    return Import.objects.get(pk=upload.pk)


def apply(upload, work=make.drain_queue):
    assert upload.stage == "preview", upload.job.failure
    imports.confirm(upload, upload.digest)
    work()
    return Import.objects.get(pk=upload.pk)


def outcomes(upload, subject=None):
    assert upload.stage != "failed", upload.job.failure
    return {each["id"]: each["outcome"] for each in upload.stored_changes if subject in (None, each["subject"])}
