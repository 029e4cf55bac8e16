"""The campaign `demo-terms`: a class's exercise on the vocabulary of beekeeping. Every list is a random draw."""

import random
import re
from importlib.resources import files

from django.core.files.base import ContentFile

from campaign.demo import shared_task
from campaign.models import Campaign, System, Team, Track, TrackFile, User
from campaign.services.campaigns import lifecycle, teams, tracks
from campaign.services.runs import submissions
from scoring.sources import Source
from scoring.terms import KIND

SLUG = "demo-terms"
LANGUAGES = {"fr": "French", "en": "English"}
ANNOTATORS = ("AA", "BB", "CC")
# Each team's threshold, and its prompt.
TEAMS = {
    ("Team Linden", "LINDEN"): (3.0, "List the terms of beekeeping in this text, one a line, and nothing else."),
    ("Team Clover", "CLOVER"): (6.5, "You are a terminologist. Copy each term as the text writes it, one a line."),
}
_MARKED = re.compile(r"\[(.+?)\]")
_TERMOSTAT_HEADINGS = "Candidate (grouping variant)\tFrequency\tScore (Specificity)\tVariants\tPattern"


def load(organiser: User, participant: User) -> None:
    campaign = Campaign(
        slug=SLUG,
        name="Beekeeping terms",
        summary="TermoStat against an agent, in French and English. An invented class, to try Joute with.",
        description=_text("description.md"),
        registration=Campaign.Registration.APPROVAL,
    )
    shared_task.start(campaign, organiser)
    tracks_by_language = {language: _track(campaign, language) for language in LANGUAGES}
    lifecycle.open_campaign(campaign)

    for (name, code), (threshold, prompt) in TEAMS.items():
        member = participant if code == "LINDEN" else shared_task.member(code)
        team = Team(campaign=campaign, name=name, code=code, laboratory="Invented class of terminology")
        teams.register_team(team, member, is_vouched_for=True)
        termostat = teams.declare_system(System(team=team, name="TermoStat", approach="Patterns and specificity."), "1")
        agent = teams.declare_system(System(team=team, name="Agent", approach="A prompted language model."), "1")
        for language, track in tracks_by_language.items():
            submissions.submit(
                submissions.Upload(track, termostat, member, _termostat_table(language), {"threshold": threshold})
            )
            submissions.submit(submissions.Upload(track, agent, member, _agents_list(language, code), prompt=prompt))
    teams.register_team(Team(campaign=campaign, name="Team Thyme", code="THYME"), shared_task.member("THYME"))


def _track(campaign: Campaign, language: str) -> Track:
    track = Track(campaign=campaign, name=LANGUAGES[language], kind_name="terms", audience=Track.Audience.PUBLIC)
    track.options = dict(KIND.presets["class"].options)
    track.description = f"Find the terms of beekeeping in the {LANGUAGES[language]} corpus."
    tracks.save_track(track, {"gold": [_annotation(language, initials) for initials in ANNOTATORS]})
    corpus = _text(f"corpus-{language}.txt").replace("[", "").replace("]", "")
    handouts = {
        Source(f"corpus-{language}.txt", corpus.encode()): "The text to find terms in.",
        _termostat_table(language): "An invented table in TermoStat’s form, to upload or to open in the calculator.",
    }
    for source, description in handouts.items():
        tracks.add_file(TrackFile(track=track, description=description), ContentFile(source.data, source.name))
    return Track.objects.get(pk=track.pk)


def _annotation(language: str, initials: str) -> Source:
    return Source(f"{initials}.txt", "\n".join(_drawn(language, initials, right=0.85, wrong=0.1)).encode())


def _agents_list(language: str, team_code: str) -> Source:
    return Source(f"agent-{language}.txt", "\n".join(_drawn(language, team_code, right=0.7, wrong=0.2)).encode())


def _termostat_table(language: str) -> Source:
    rng, (right, wrong) = random.Random(language), _terms(language)
    lines = [_TERMOSTAT_HEADINGS]
    for term in right + wrong + sorted({term.split()[-1] for term in right} - {*right}):
        if rng.random() < 0.85:
            specificity = round(rng.lognormvariate(2.1 if term in right else 1.1, 0.7), 1)
            has_plural = " " not in term and not term.endswith("s") and rng.random() < 0.3
            variants = f"{term}___{term}s" if has_plural else term
            lines.append(f"{term}\t{rng.randint(1, 9)}\t{specificity}\t{variants}\tNoun")
    return Source(f"termostat-{language}.txt", "\n".join(lines).encode())


def _drawn(language: str, seed: str, right: float, wrong: float) -> list[str]:
    """Draw the share `right` of the terms and the share `wrong` of the other words, and capitalise some."""
    rng = random.Random(f"{seed}{language}")
    shares = zip(_terms(language), (right, wrong), strict=True)
    drawn = sorted(word for words, share in shares for word in words if rng.random() < share)
    return [word.capitalize() if rng.random() < 0.1 else word for word in drawn]


def _terms(language: str) -> tuple[list[str], list[str]]:
    """Return the terms that the corpus marks with brackets, and its other long words."""
    corpus = _text(f"corpus-{language}.txt").lower()
    right = set(_MARKED.findall(corpus))
    return sorted(right), sorted(set(re.findall(r"\w{8,}", _MARKED.sub("", corpus))) - right)


def _text(name: str) -> str:
    return (files(__package__) / "demo_files" / name).read_text(encoding="utf-8")
