"""Archives as dictionaries of paths and bytes, and two small campaigns that use every table of the format."""

import hashlib
import io
import json
from datetime import timedelta

from django.core.files.base import ContentFile
from django.utils import timezone

from campaign.challenge.queries.draft_hashes import hash_of_drafts
from campaign.challenge.services import drafting, initials, judging, synthesis
from campaign.challenge.services.guards import Actor
from campaign.challenge.services.synthesis import Edit
from campaign.exports.archives import write_archive
from campaign.models import Phase, Track, TrackFile, When
from campaign.services.archives.importing import import_campaign
from campaign.services.archives.zips import Limits
from campaign.services.campaigns import lifecycle, phases, tracks
from campaign.services.runs import standings, submissions
from scoring.challenge.records import InitialWording
from scoring.sources import Source
from tests.support import challenges, make
from tests.support.harem import collection
from tests.support.needs import ROOT
from tests.support.readers import unzipped, zipped

VERSION_1 = ROOT / "tests/campaign/archives/version-1"


def sealed(files):
    """With the checksums of what they now hold."""
    files = {path: content for path, content in files.items() if path != "checksums.sha256"}
    lines = [f"{hashlib.sha256(content).hexdigest()}  {path}\n" for path, content in files.items()]
    return files | {"checksums.sha256": "".join(lines).encode()}


def kept(method):
    folder = VERSION_1 / method
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return sealed({path.relative_to(folder).as_posix(): path.read_bytes() for path in paths})


def records(files, table):
    return [json.loads(line) for line in files.get(f"records/{table}.jsonl", b"").splitlines()]


def with_records(files, table, changed):
    return sealed(files | {f"records/{table}.jsonl": "".join(f"{json.dumps(each)}\n" for each in changed).encode()})


def edited(files, table, line, **values):
    changed = records(files, table)
    changed[line - 1] |= values
    return with_records(files, table, changed)


def export(campaign, with_drafts=True):
    output = io.BytesIO()
    write_archive(campaign, output, with_drafts=with_drafts)
    return unzipped(output.getvalue())


def load(archive, importer, slug="", **limits):
    data = archive if isinstance(archive, bytes) else zipped(archive)
    return import_campaign(io.BytesIO(data), "given.zip", importer, slug, Limits(**limits))


def play_shared_task(cast):
    """A blind phase with both kinds, a corrected reference and every standing of a run, then its release."""
    campaign, phase = cast.campaign, cast.phase
    campaign.organisers.add(cast.rival)
    lifecycle.remove_organiser(campaign, cast.rival)
    make.annotator(campaign, cast.stranger, "ZZ")
    tracks.add_file(TrackFile(track=cast.track, description="The text."), ContentFile(b"Une ruche.\n", "Été 1/2.txt"))
    Phase.objects.update(official_runs=1, names_shown=When.NEVER, ranking_shown=When.ON_RELEASE)
    standings.choose(make.run(cast.team, "- ruche\n- miel\n", prompt="List the terms."), is_chosen=True)
    standings.exclude(make.run(cast.rivals, "couvain\n", comment="By hand."), "It was made by hand.")
    make.drain_queue()
    make.correct(Track.objects.get(pk=cast.track.pk), make.reference("ruche\nmiel\ncire\n"))
    baseline = standings.baseline_version(campaign, "Frequent words")
    track = Track.objects.get(pk=cast.track.pk)
    submissions.submit(
        submissions.Upload(track, baseline, cast.organiser, Source("words.txt", b"cire\n"), intended_phase=phase)
    )
    entities = make.harem_track(campaign, "[Braga/LOCAL] e [Ana/PESSOA]")
    make.run(cast.rivals, collection("[Braga/LOCAL] e Ana").data.decode(), track=entities)
    make.drain_queue()
    Phase.objects.update(deadline=timezone.now() - timedelta(days=2))
    phase.refresh_from_db()
    phases.extend(phase, cast.team, phase.deadline + timedelta(days=1))
    phases.release(phase)


def play_challenge(challenge):
    """Every step, with something private left at each."""
    entry, designer = challenge.entry, Actor(challenge.owner)
    entry.spared_by.add(challenge.thirds)
    challenges.approved(challenge, {"1.1": "un billet euh pour Tours", "1.2": "pour Tours un billet"})
    challenges.send(challenge, {"2.1": "le train hein de midi", "2.2": "le bus de midi"}, labels=("HÉSITATION",))
    challenges.decide(challenge, "2.1", approves=False, comment="Too familiar.", suggestion="le train euh de midi")
    withdrawn = challenges.get(challenge, "2.2")
    drafting.withdraw(withdrawn, withdrawn.edits, Actor(challenge.rival))
    challenges.apply(challenges.preview(challenge, "derived", "initial,text\n2,de midi le train\n"))
    challenges.judge(challenge, "1.1", "correct", output="Tours")
    challenges.judge(challenge, "1.2", "correct")
    challenges.judge(challenge, "1.2", "wrong", note="omission")
    second = entry.system.versions.create(label="2")
    challenges.judge(challenge, "1.1", version=second, output="Tours")
    judging.carry_over(second, designer)
    synthesis.set_classes(entry.challenge, [Edit("incise", "INCISE", "", "Asides")])
    synthesis.write(entry, [Edit("", "", "", "RIV/1.2 fails.")], designer)
    synthesis.publish(entry, hash_of_drafts(entry.sections.all()), designer)

    synthesis.write(entry, [Edit("", "", "RIV/1.2 fails.", "private 1"), Edit("a", "A", "", "private 2")], designer)
    initials.write(entry, [InitialWording(None, "private 3")], designer)
    drafting.add(
        entry.initials.get(number=1), challenge.rivals, drafting.Draft("private 4", ("X",)), Actor(challenge.rival)
    )
    rejected = challenges.get(challenge, "2.1")
    drafting.edit(
        rejected, rejected.edits, drafting.Draft("private 5", ("private 6",), "private 7"), Actor(challenge.rival)
    )
