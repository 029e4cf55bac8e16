"""A new route that an organiser can post to fails here until it changes something and logs it."""

from django.urls import reverse

from campaign.models import Job
from tests.campaign.challenge import test_access
from tests.support import challenges, make
from tests.support.audit import LOGGED, outcomes
from tests.support.item_files import item_file

urls = test_access.urls


def test_challenge_routes_log_what_they_change(challenge, client_of, urls):
    def close_validation():
        challenges.close("writing_deadline", "validation_deadline")

    def apply_if_confirmed():
        if Job.objects.filter(state=Job.State.QUEUED, imported__confirmed_at__isnull=False).exists():
            make.drain_queue()

    challenges.send(challenge, {"1.2": "still pending"})
    past = item_file("INIT", "<1> un </1>", system="OLD")
    upload = challenges.preview(challenge, "past", past)
    own = {name: urls[name] for name, roles in test_access.CHALLENGE_ROUTES.items() if "organiser" in roles}
    own |= {name: reverse(name, args=["duel", upload.pk]) for name in ("apply_import", "discard_import")}
    typed = {
        "challenge_rules": {"initial_target": 3},
        "challenge_pairings": {"ticked": []},
        "label_classes": {"text-0": "New"},
        "conclusions": {"text-0": "New"},
        "sharing": {"teams": "now"},
        "load_past": {"text": past.data.decode()},
        "apply_import": {"seen": upload.digest},
        "review": {"reason": "domain"},
        "review_list": {"selected": f"{challenges.get(challenge, '1.2').pk}-1-0"},
    }
    before = dict.fromkeys(["review", "review_list"], close_validation)
    assert outcomes(client_of(challenge.organiser), own, typed, before, apply_if_confirmed) == dict.fromkeys(
        [*typed, "discard_import"], LOGGED
    )
