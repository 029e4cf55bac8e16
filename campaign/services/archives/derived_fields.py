"""What an import works out for itself, because no archive is trusted with it."""

import uuid
from collections.abc import Sequence

from django.db.models import Min

from campaign.models import DerivedUtterance, Import, Job, Revision, User
from campaign.queries.challenge.utterances import label_keys
from scoring.challenge.wording import folded


def make_stand_ins(people: Sequence[User]) -> None:
    """Anyone can write any address in an archive, so it is never looked up, taken or written to."""
    for person in people:
        person.email = f"{uuid.uuid4().hex}@stand-in.invalid"
        person.is_stand_in, person.is_active = True, False
        person.set_unusable_password()


def take_turns(jobs: Sequence[Job]) -> None:
    """Like one team's burst, so that an import holds nobody else's run back."""
    current_turn = Job.objects.filter(state__in=Job.UNFINISHED).aggregate(turn=Min("turn"))["turn"] or 0
    for turn, job in enumerate(jobs, current_turn):
        job.turn = turn


def index_utterances(utterances: Sequence[DerivedUtterance]) -> None:
    sent = Revision.objects.only("text", "labels").in_bulk([each.current_id for each in utterances if each.current_id])
    for utterance in utterances:
        if utterance.current_id:
            revision = sent[utterance.current_id]
            utterance.folded_text, utterance.label_keys = folded(revision.text), label_keys(revision.labels)


def mark_applied(uploads: Sequence[Import]) -> None:
    for upload in uploads:
        upload.is_applied = True
