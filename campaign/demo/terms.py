"""`demo-terms`: the vocabulary of beekeeping, with runs drawn at random from right and wrong terms."""

import random
import re
from dataclasses import dataclass

from django.core.files.base import ContentFile

from campaign.demo import shared_task
from campaign.models import Campaign, System, SystemVersion, Team, Track, TrackFile, User
from campaign.services import campaigns, runs, teams, tracks
from scoring.sources import Source

SLUG = "demo-terms"
LANGUAGES = {"fr": "French", "en": "English"}
_MARKED = re.compile(r"\[(.+?)\]")


@dataclass(frozen=True)
class Recipe:
    name: str
    approach: str
    share_found: float
    share_of_noise: float
    line: str = "{}"


TEAMS = {
    ("Team Linden", "LINDEN", "Invented Institute of Terminology"): [
        Recipe("Patterns", "Noun-phrase patterns, ranked by specificity.", 0.70, 0.75),
        Recipe("Agent", "A language model, asked for one term a line.", 0.60, 0.25, "- {}"),
    ],
    ("Team Clover", "CLOVER", "Invented School of Translation"): [
        Recipe("Tagger", "A sequence tagger, fine-tuned on another domain.", 0.72, 0.35),
    ],
    ("Team Heather", "HEATHER", "Invented Language Laboratory"): [
        Recipe("Frequency", "The most frequent nouns, as a baseline.", 0.40, 0.95),
        Recipe("Lexicon", "Look-up in a small glossary.", 0.35, 0.05),
    ],
}


def load(organiser: User, participant: User) -> None:
    campaign = Campaign(
        slug=SLUG,
        name="Beekeeping terms",
        summary="Find the terms of beekeeping in French and English. An invented campaign, to try Joute with.",
        description=_text("description.md"),
        registration=Campaign.Registration.APPROVAL,
    )
    shared_task.start(campaign, organiser)
    tracks_by_language = {language: _track(campaign, language) for language in LANGUAGES}
    campaigns.open_campaign(campaign)

    for (name, code, laboratory), recipes in TEAMS.items():
        member = participant if code == "LINDEN" else shared_task.member(code)
        team = Team(campaign=campaign, name=name, code=code, laboratory=laboratory)
        teams.register_team(team, member, is_vouched_for=True)
        for recipe in recipes:
            first = teams.declare_system(System(team=team, name=recipe.name, approach=recipe.approach), "1")
            second = first.system.versions.create(label="2", notes="Another random draw.")
            for language, track in tracks_by_language.items():
                for version in (first, second):
                    runs.submit(runs.Upload(track, version, member, _run(recipe, version, language)))
    teams.register_team(Team(campaign=campaign, name="Team Thyme", code="THYME"), shared_task.member("THYME"))


def _track(campaign: Campaign, language: str) -> Track:
    track = Track(campaign=campaign, name=LANGUAGES[language], kind_name="terms")
    track.description = f"List the beekeeping terms of the {LANGUAGES[language]} corpus, one a line."
    reference = "\n".join(_terms(language)[0])
    tracks.save_track(track, {"gold": [Source(f"reference-{language}.txt", reference.encode())]})
    corpus = ContentFile(
        _text(f"corpus-{language}.txt").replace("[", "").replace("]", "").encode(), f"corpus-{language}.txt"
    )
    tracks.add_file(TrackFile(track=track, description="The text to find terms in."), corpus)
    return Track.objects.get(pk=track.pk)


def _run(recipe: Recipe, version: SystemVersion, language: str) -> Source:
    chance = random.Random(f"{version}{language}")
    right, wrong = _terms(language)
    found = [term for term in right if chance.random() < recipe.share_found]
    found += [word for word in wrong if chance.random() < recipe.share_of_noise]
    lines = [recipe.line.format(term.capitalize() if chance.random() < 0.15 else term) for term in sorted(found)]
    return Source(f"{recipe.name.lower()}-{language}.txt", "\n".join(lines).encode())


def _terms(language: str) -> tuple[list[str], list[str]]:
    """The terms that the corpus marks with brackets, and its other long words."""
    corpus = _text(f"corpus-{language}.txt").lower()
    right = set(_MARKED.findall(corpus))
    return sorted(right), sorted(set(re.findall(r"\w{8,}", _MARKED.sub("", corpus))) - right)


def _text(name: str) -> str:
    return shared_task.text("beekeeping", name)
