"""The campaign `demo-challenge`: four invented teams, with work left to do at every step."""

import json
import math
import tomllib
from dataclasses import dataclass, field
from datetime import timedelta
from importlib.resources import files
from random import Random
from typing import Any

from django.utils import timezone

from campaign.challenge.demo import rewrites
from campaign.challenge.queries.draft_hashes import hash_of_drafts
from campaign.challenge.queries.utterances import sent_for
from campaign.challenge.services import drafting, initials, judging, meanings, reviewing, sending, synthesis
from campaign.challenge.services.guards import Actor
from campaign.challenge.services.synthesis import Edit
from campaign.demo import shared_task
from campaign.models import Basis, Campaign, DerivedUtterance, Entry, State, System, SystemVersion, Team, User
from campaign.models.syntheses import OVERALL
from campaign.services import db
from campaign.services.audit.authorship import on_behalf_of
from campaign.services.campaigns import lifecycle, teams
from scoring.challenge.example_system import version_1
from scoring.challenge.items import Verdict
from scoring.challenge.labels import label_key
from scoring.challenge.meaning_texts import write_meaning
from scoring.challenge.meanings import without_keys
from scoring.challenge.records import Decision, DerivedWording, InitialWording, Judgement, Reason

SLUG = "demo-challenge"
_PLAN = [
    *([name] for name in ("repetition", "hesitation", "correction", "aside", "fronting", "restart")),
    ["correction", "fronting"],
]
_CLASSES = {
    **dict.fromkeys(["AUTO-CORRECTION", "Autocorrection", "réparation"], "Auto-correction"),
    **dict.fromkeys(["HÉSITATION", "PAUSE REMPLIE"], "Hésitation"),
    **dict.fromkeys(["EXTRACTION GAUCHE", "Dislocation"], "Extraction"),
    **dict.fromkeys(["FAUX DÉPART", "amorce"], "Faux départ"),
    "RÉPÉTITION": "Répétition",
    "INCISE": "Incise",
}
# The participant's team has written for only this many of each system's initial utterances.
_ALDERS_SHARE = {"BIRCH": 8, "CEDAR": 5, "DAMSON": 0}


@dataclass
class DemoTeam:
    recipe: dict[str, Any]
    member: User
    entry: Entry
    phenomena: dict[tuple[str, int, int], list[str]] = field(default_factory=dict)
    """The speech phenomena of each utterance that was written for this team's system."""

    def actor(self, days_ago: int) -> Actor:
        return Actor(self.member, Basis.FILE, timezone.now() - timedelta(days=days_ago))

    def marked(self, number: int) -> str:
        return str(self.recipe["utterances"][number - 1])


def load(organiser: User, participant: User) -> None:
    campaign, rng = _campaign(organiser), Random(2001)
    recipes = tomllib.loads(_text("teams.toml"))
    demo_teams = [_demo_team(campaign, code, recipe, participant) for code, recipe in recipes.items()]
    alder, birch, cedar, _ = demo_teams
    for designer in demo_teams:
        for challenger in demo_teams:
            if challenger is not designer:
                _challenge(designer, challenger, rng)
        _review(designer, up_to=6 if designer is alder else 8)
        if designer is alder:
            _run_example_system(alder)
        else:
            _judge(designer, designer.entry.system.versions.get(), rng)

    # Leave a revision to review, and drafts to publish and to send.
    for rejected in sent_for(alder.entry).filter(review__reason=Reason.DOMAIN, test_set__team=birch.entry.team):
        text = f"{rejected.initial.text} et euh ça coûte combien"
        revision = DerivedWording(rejected.initial_number, rejected.number, text, reply="I took the hotel out.")
        sending.send(alder.entry, birch.entry.team, [revision], birch.actor(2))
    _improve(birch, "restart", "Trained again, with false starts added to its data.", rng)
    initials.write(alder.entry, [InitialWording(None, "le train de midi a du retard")], alder.actor(1))
    initials.write(cedar.entry, [InitialWording(2, "règle le chauffage du salon sur dix-neuf degrés")], cedar.actor(1))
    _synthesise(campaign, [birch, cedar])
    for phenomena in _PLAN[:3]:
        draft = drafting.Draft(rewrites.rewrite(cedar.marked(6), phenomena, rng), _labels(alder, phenomena))
        drafting.add(cedar.entry.initials.get(number=6), alder.entry.team, draft, alder.actor(1))


def _campaign(organiser: User) -> Campaign:
    campaign = Campaign(
        slug=SLUG,
        method=Campaign.Method.CHALLENGE,
        name="Spoken French challenge",
        summary="Four teams try to break each other’s systems. An invented campaign, to try Joute with.",
        description=_text("description.md"),
    )
    lifecycle.create_campaign(campaign, organiser)
    challenge, today = campaign.challenge, timezone.now().replace(hour=11, minute=59, second=0, microsecond=0)
    challenge.initial_target, challenge.derived_target = 8, len(_PLAN)
    challenge.initials_due = today + timedelta(days=1)
    challenge.writing_deadline = today + timedelta(days=365)
    challenge.validation_deadline = today + timedelta(days=379)
    db.save(challenge)
    lifecycle.open_campaign(campaign)
    return campaign


def _demo_team(campaign: Campaign, code: str, recipe: dict[str, Any], participant: User) -> DemoTeam:
    member = participant if code == "ALDER" else shared_task.member(code)
    team = Team(campaign=campaign, name=recipe["name"], code=code, laboratory=recipe["laboratory"])
    teams.register_team(team, member)
    with on_behalf_of(member):
        system = System(team=team, name=recipe["system"], approach=recipe["approach"])
        entry = teams.declare_system(system, "1").system.entry
        entry.domain, entry.constraints = recipe["domain"], recipe.get("constraints", "")
        entry.language = "fr"
        entry.encoding = recipe.get("encoding", entry.encoding)
        db.save(entry)
    demo_team = DemoTeam(recipe, member, entry)
    initials.write(
        entry, [InitialWording(None, rewrites.plain(each)) for each in recipe["utterances"]], demo_team.actor(20)
    )
    initials.publish(entry, hash_of_drafts(entry.initials.all()), demo_team.actor(20))
    return demo_team


def _challenge(designer: DemoTeam, challenger: DemoTeam, rng: Random) -> None:
    team, wordings = challenger.entry.team, []
    taken = {utterance.sent.text for utterance in sent_for(designer.entry)}
    share = _ALDERS_SHARE[designer.entry.team.code] if team.code == "ALDER" else None
    for initial, marked in enumerate(designer.recipe["utterances"][:share], 1):
        for number, phenomena in enumerate([each for each in _PLAN if rng.random() < 0.9], 1):
            changes_meaning = designer.entry.team.code == "ALDER" and number == 1 and team.code == "BIRCH"
            source = rewrites.swapped(marked) if changes_meaning else marked
            attempts = [rewrites.rewrite(source, phenomena, rng) for _ in range(9)]
            text = next((each for each in attempts if each not in taken), attempts[0])
            if (initial, number) == (3, 2):
                text += f" {designer.recipe['out_of_domain']}"
            if (initial, number) == (7, 2):
                text += "…"
            designer.phenomena[team.code, initial, number] = phenomena
            labels = _labels(challenger, phenomena)
            wordings.append(DerivedWording(initial, number, text, labels, meaning_changes=changes_meaning))
    if wordings:
        sending.send(designer.entry, team, wordings, challenger.actor(12))


def _labels(challenger: DemoTeam, phenomena: list[str]) -> tuple[str, ...]:
    return tuple(challenger.recipe["labels"][name] for name in phenomena)


def _review(designer: DemoTeam, up_to: int) -> None:
    decisions, out_of_domain = [], f" {designer.recipe['out_of_domain']}"
    for utterance in sent_for(designer.entry).filter(initial_number__lte=up_to):
        text, full_id = utterance.sent.text, utterance.full_id
        if text.endswith(out_of_domain):
            comment = "The second request is not something that the system covers."
            decisions.append(Decision(full_id, 1, False, Reason.DOMAIN, comment, text.removesuffix(out_of_domain)))
        elif (utterance.initial_number, utterance.number) == (4, 6):
            decisions.append(Decision(full_id, 1, False, Reason.UNNATURAL, "We cannot imagine hearing this."))
        else:
            decisions.append(Decision(full_id, 1, approves=True))
    reviewing.decide(designer.entry, decisions, designer.actor(8))


def _run_example_system(designer: DemoTeam) -> None:
    """Do what `joute run` would for version 1. The rewrites that change the meaning are left for a person."""
    entry, actor = designer.entry, designer.actor(5)
    expected = {each.number: [without_keys(version_1(each.text), ())] for each in entry.initials.all()}
    meanings.set_for_initials(entry, expected, actor)
    approved = sent_for(entry).filter(state=State.APPROVED)
    outputs = [Judgement(each.full_id, output=write_meaning(version_1(each.sent.text))) for each in approved]
    judging.record(entry.system.versions.get(), outputs, actor)


def _judge(designer: DemoTeam, version: SystemVersion, rng: Random) -> None:
    approved = sent_for(designer.entry).filter(state=State.APPROVED)
    # Some initial utterances are harder than others, so their derivations fail together.
    hardness = {number: rng.uniform(0.4, 1.5) for number in range(1, len(designer.recipe["utterances"]) + 1)}
    judgements = []
    for utterance in approved:
        success_rate = math.prod(1 - designer.recipe["frailty"][name] for name in designer.phenomena[utterance.full_id])
        judgements.append(
            _result(designer, utterance, rng.random() < (1 - success_rate) * hardness[utterance.initial_number], rng)
        )
    judging.record(version, judgements, designer.actor(5))


def _improve(designer: DemoTeam, aim: str, notes: str, rng: Random) -> None:
    first = designer.entry.system.versions.get()
    with on_behalf_of(designer.member):
        second, judgements = designer.entry.system.versions.create(label="2", notes=notes), []
    for result in first.results.order_by("pk"):
        utterance = result.utterance
        is_aimed_at = aim in designer.phenomena[utterance.full_id] and result.verdict != Verdict.CORRECT
        new = Judgement(utterance.full_id, Verdict(result.verdict), result.note, result.output)
        if rng.random() < (0.9 if is_aimed_at else 0.02):
            new = _result(designer, utterance, result.verdict == Verdict.CORRECT, rng)
        judgements.append(new)
    judging.record(second, judgements, designer.actor(1))


def _result(designer: DemoTeam, utterance: DerivedUtterance, fails: bool, rng: Random) -> Judgement:
    marked = designer.marked(utterance.initial_number)
    meant, slip = rewrites.meant(marked), rewrites.slip(marked)
    verdict, note, value = Verdict.CORRECT, "", meant
    if fails and "correction" in designer.phenomena[utterance.full_id] and rng.random() < 0.8:
        verdict, note, value = Verdict.WRONG, f"substitution de « {meant} » par « {slip} »", slip
    elif fails and rng.random() < 0.6:
        verdict, note, value = Verdict.INCOMPLETE, f"omission de « {meant} »", ""
    elif fails:
        verdict, note, value = Verdict.WRONG, "insertion d'une seconde demande", f"{meant} / {meant}"
    output = json.dumps({"request": utterance.initial_number, "value": value}, ensure_ascii=False)
    return Judgement(utterance.full_id, verdict, note, output)


def _synthesise(campaign: Campaign, authors: list[DemoTeam]) -> None:
    """Publish the classes, conclusions and syntheses. Some labels are left for the organiser to sort."""
    challenge = campaign.challenge
    synthesis.set_classes(challenge, [Edit(label_key(label), label, "", name) for label, name in _CLASSES.items()])
    synthesis.conclude(challenge, Edit(OVERALL, "", "", _text("conclusions.md").strip()))
    challenge.teams_see_results_at = challenge.public_sees_results_at = timezone.now()
    db.save(challenge, ["teams_see_results_at", "public_sees_results_at"])
    for author in authors:
        failures = author.entry.system.versions.earliest("pk").results.filter(verdict=Verdict.WRONG).order_by("pk")
        example = next(each.utterance for each in failures if "correction" in author.phenomena[each.utterance.full_id])
        texts = {OVERALL: author.recipe["overall"], "Auto-correction": author.recipe["on_corrections"].format(example)}
        synthesis.write(
            author.entry, [Edit(label_key(name), name, "", text) for name, text in texts.items()], author.actor(1)
        )
        synthesis.publish(author.entry, hash_of_drafts(author.entry.sections.all()), author.actor(1))


def _text(name: str) -> str:
    return (files(__package__) / "spoken" / name).read_text(encoding="utf-8")
