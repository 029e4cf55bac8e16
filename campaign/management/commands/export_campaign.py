from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from campaign.exports.archives import write_archive
from campaign.models import Campaign
from campaign.services.audit import log


class Command(BaseCommand):
    help = "Write a campaign's archive, with the drafts that are private to its teams."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("campaign", help="its short name")
        parser.add_argument("file", type=Path, help="the zip to write")

    def handle(self, *, campaign: str, file: Path, **options: Any) -> None:
        found = Campaign.objects.filter(slug=campaign).first()
        if found is None:
            raise CommandError(f"No campaign has the short name {campaign}.")
        try:
            # Write to a temporary file, so that a partial archive never replaces a complete one.
            with TemporaryDirectory(dir=file.parent) as folder:
                unfinished = Path(folder, file.name)
                unfinished.touch(mode=0o600)
                with unfinished.open("wb") as output:
                    write_archive(found, output, with_drafts=True)
                unfinished.replace(file)
        except OSError as error:
            raise CommandError(f"{file} cannot be written: {error.strerror}.") from error
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        log.record(found, log.Subject.CAMPAIGN, log.Action.EXPORTED, found)
