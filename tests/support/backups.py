"""A small site with all three kinds of campaign, all that it holds as one value, and backups taken apart."""

import hashlib
import io
import json
import tarfile
from datetime import date
from types import SimpleNamespace

from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management import call_command

from campaign.models import Invitation, Mail, TestSetVersion, Token
from campaign.models.files import StoredFile
from campaign.services.accounts import tokens, users
from campaign.services.backups.saving import back_up
from campaign.services.jobs import worker
from tests.support import archives, challenges, make
from tests.support.needs import ROOT

VERSION_1 = ROOT / "tests/campaign/backups/version-1"
CHECKSUMS = "checksums.sha256"


def fill_site():
    challenge = challenges.with_cast()
    archives.play_challenge(challenge)
    TestSetVersion.objects.update(dated=date(2004, 2, 29))
    campaign = make.campaign(challenge.organiser)
    teams = {"team": make.team(campaign, challenge.owner, "OWN"), "rivals": make.team(campaign, challenge.rival, "RIV")}
    parts = {"campaign": campaign, "track": campaign.tracks.get(), "phase": campaign.phases.get(), **teams}
    archives.play_shared_task(SimpleNamespace(**vars(challenge) | parts))
    administrator = users.create_trusted_account("root@example.org", "Root", make.PASSWORD, is_administrator=True)
    tokens.issue(Token(user=administrator, name="Script"))
    invitation = Invitation.objects.create(campaign=campaign, purpose="organise", invited_by=challenge.organiser)
    body = "Two\r\nlines, a \u2028 and a 🐝."
    Mail.objects.create(address="new@example.org", subject="Été", body=body, invitation=invitation)
    for _ in ("counts", "comparisons"):
        worker.sweep()
        make.drain_queue()


def holdings():
    """Every row and upload, read through today's models and without the backup's code, in a form that JSON keeps."""
    found = {"uploads": {}}
    for model in apps.get_models(include_auto_created=True):
        if model._meta.db_table != "django_session":
            rows = model._base_manager.order_by("pk").values()
            found[model._meta.db_table] = json.loads(json.dumps(list(rows), default=_exactly))
        if issubclass(model, StoredFile):
            for name in model._base_manager.values_list("file", flat=True):
                with default_storage.open(name) as file:
                    found["uploads"][name] = file.read().hex()
    return found


def _exactly(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)


def print_holdings():
    print(json.dumps(holdings()))


def empty_the_database():
    call_command("flush", interactive=False, verbosity=0)


def made():
    output = io.BytesIO()
    assert back_up(output) == []
    return output.getvalue()


def unpacked(data):
    with tarfile.open(fileobj=io.BytesIO(data)) as tar:
        return {member.name: tar.extractfile(member).read() for member in tar}


def packed(files):
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w:gz") as tar:
        for path, content in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return output.getvalue()


def resealed(files):
    files = {path: content for path, content in files.items() if path != CHECKSUMS}
    lines = [f"{hashlib.sha256(content).hexdigest()}  {path}\n" for path, content in files.items()]
    return packed(files | {CHECKSUMS: "".join(lines).encode()})


def rows_in(files, table):
    names, *rows = map(json.loads, files.get(f"tables/{table}.jsonl", b"[]").splitlines())
    return [dict(zip(names, row, strict=True)) for row in rows]


def kept(folder=VERSION_1):
    paths = [line.split()[1] for line in (folder / CHECKSUMS).read_text().splitlines()]
    return {path: (folder / path).read_bytes() for path in (*paths, CHECKSUMS)}


def keep(name):
    """Write a sample beside the first, for a new version of the format. Those that exist are never made again."""
    folder = VERSION_1.with_name(name)
    folder.mkdir()
    call_command("migrate", verbosity=0)
    fill_site()
    for path, content in unpacked(made()).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
