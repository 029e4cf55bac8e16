"""What the commands that need the site have in common."""

import argparse
import os
import sys
from pathlib import Path

import django
from django.core.exceptions import ImproperlyConfigured

from campaign.config.data_dir import data_dir


def add_data_dir_option(parser: argparse.ArgumentParser) -> None:
    help_text = "where uploads, the secret key and the SQLite database are kept (default: %(default)s)"
    parser.add_argument("--data-dir", type=Path, default=data_dir(), metavar="DIR", help=help_text)


def load_site(folder: Path | None = None) -> None:
    """Until this has run, no module that needs Django's settings can be imported."""
    if folder:
        os.environ["JOUTE_DATA_DIR"] = str(folder)
    # Not a default: a variable left over from another Django project would load that project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "campaign.config.settings"
    try:
        django.setup()
    except (ImproperlyConfigured, ValueError) as error:
        sys.exit(f"joute: A setting is wrong. {error}")
    except OSError as error:
        sys.exit(f"joute: The data directory {data_dir()} cannot be used: {error.strerror}. Choose another one.")
