"""Start-up code for the commands that need a site."""

import argparse
import os
import sys
from contextlib import suppress
from pathlib import Path

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from campaign.config.data_dir import SQLITE_FILE, data_dir

UNUSABLE_DATABASE = "The database cannot be used. Check DATABASE_URL and the data directory."


def add_data_dir_option(parser: argparse.ArgumentParser) -> None:
    help_text = "where uploads, the secret key and the SQLite database are kept (default: %(default)s)"
    parser.add_argument("--data-dir", type=Path, default=data_dir(), metavar="DIR", help=help_text)


def require_site(folder: Path) -> None:
    """Exit if there is no site. Call this before `load_site`, which would create files in a mistyped folder."""
    with suppress(PermissionError):  # load_site() will report the cause
        if not (os.environ.get("DATABASE_URL") or (folder.expanduser() / SQLITE_FILE).exists()):
            sys.exit(f"joute: There is no site in {folder}. Give the --data-dir and the variables of `joute serve`.")


def load_site(folder: Path) -> None:
    """Set Django up. No module that needs its settings can be imported before this has run."""
    os.umask(0o077)  # references are secret, even in a data directory that others can enter
    os.environ["JOUTE_DATA_DIR"] = str(folder)
    # Overwrite it, since a value left over from another Django project would load that project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "campaign.config.settings"
    try:
        django.setup()
    except (ImproperlyConfigured, ValueError) as error:
        sys.exit(f"joute: A setting is wrong. {error}")
    except OSError as error:
        sys.exit(f"joute: The data directory {data_dir()} cannot be used: {error.strerror}. Choose another one.")


def describe_storage() -> str:
    """Say where the database and the uploads are, so that the operator notices a forgotten variable."""
    database = settings.DATABASES["default"]
    if "sqlite" in database["ENGINE"]:
        place = f"SQLite, {database['NAME']}"
    else:
        place = f"PostgreSQL, “{database['NAME']}” on {database.get('HOST') or 'this machine'}"
    return f"Database: {place}\nUploads: {settings.S3_URL or settings.MEDIA_ROOT}"
