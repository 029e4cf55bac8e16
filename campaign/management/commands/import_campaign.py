from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from campaign.forms.archives import ImportForm
from campaign.models import User
from campaign.services.archives.importing import import_campaign
from scoring.notes import UnusableInputError


class Command(BaseCommand):
    help = "Import a campaign's archive, whatever its size, and print the campaign's address."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the zip to read")
        parser.add_argument("--organiser", required=True, metavar="ADDRESS", help="the account that will organise it")
        parser.add_argument("--short-name", default="", help="by default its own, with a number if that is taken")

    def handle(self, *, file: Path, organiser: str, short_name: str, **options: Any) -> str:
        user = User.objects.filter(email=organiser.lower(), is_active=True).first()
        if user is None:
            raise CommandError(f"No account has the address {organiser}.")
        try:
            slug = ImportForm.base_fields["slug"].clean(short_name)
            with file.open("rb") as archive:
                return import_campaign(archive, str(file), user, slug, limits=None).get_absolute_url()
        except OSError as error:
            raise CommandError(f"{file} cannot be read: {error.strerror}.") from error
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        except UnusableInputError as error:
            raise CommandError(str(error)) from error
