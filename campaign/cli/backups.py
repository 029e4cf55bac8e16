"""The commands `joute backup` and `joute restore`."""

import argparse
import os
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from django.db import Error as DatabaseError

from campaign.cli.startup import UNUSABLE_DATABASE, add_data_dir_option, describe_storage, load_site, require_site
from campaign.config.storage import sync_folder
from campaign.services.backups.container import BackupError, scratch_file

_PIPE = "-"
_EXIT_UPLOADS_LOST = 3
_NAMES_SHOWN = 20


def backup(argv: list[str]) -> int:
    name = _parse_and_load_site(
        "backup", "Write the database and the uploads to one file. The site may go on running.", argv
    )

    from campaign.services.backups.saving import back_up

    with _exiting_on_error("No backup was made."), _output(name) as output:
        lost = back_up(output)
    print(f"The site is backed up in {'standard output' if name == _PIPE else name}.", file=sys.stderr)
    return _report_lost(lost)


def restore(argv: list[str]) -> int:
    name = _parse_and_load_site(
        "restore", "Fill a site that has no accounts yet from a file written by `joute backup`.", argv
    )

    from campaign.services.backups import restoring

    with _exiting_on_error("Nothing was restored."), _input(name) as file:
        manifest, lost = restoring.restore(file)
    print(f"The site is restored from the backup of {manifest.started_at}. Start it, or restart it.", file=sys.stderr)
    return _report_lost(lost)


def _parse_and_load_site(command: str, description: str, argv: list[str]) -> str:
    stream, direction = (sys.stdout, "output") if command == "backup" else (sys.stdin, "input")
    parser = argparse.ArgumentParser(prog=f"joute {command}", description=description)
    parser.add_argument("file", metavar="FILE", help=f"such as site.tar.gz, or {_PIPE} for standard {direction}")
    add_data_dir_option(parser)
    arguments = parser.parse_args(argv)
    if arguments.file == _PIPE and stream.isatty():
        parser.error(f"standard {direction} is a terminal. Redirect it, and give -T to `docker compose`")
    if command == "backup":
        require_site(arguments.data_dir)
    load_site(arguments.data_dir)
    print(describe_storage(), file=sys.stderr)
    return str(arguments.file)


@contextmanager
def _exiting_on_error(outcome: str) -> Iterator[None]:
    previous_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so SIGTERM cleans up like Ctrl-C
    try:
        yield
    except BackupError as error:
        sys.exit(f"joute: {outcome} {error}")
    except DatabaseError as error:
        sys.exit(f"joute: {outcome} {UNUSABLE_DATABASE}\n{error}")
    except OSError as error:
        sys.exit(f"joute: {outcome} {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}.")
    except KeyboardInterrupt:
        sys.exit(f"joute: {outcome} The command was interrupted.")
    finally:
        signal.signal(signal.SIGTERM, previous_handler)


@contextmanager
def _output(name: str) -> Iterator[IO[bytes]]:
    if name == _PIPE:
        with open(sys.stdout.fileno(), "wb", closefd=False) as pipe:
            yield pipe
        return
    path = Path(name)
    if path.exists():
        raise BackupError(f"{path} exists already. Choose another name.")
    if not path.parent.is_dir():
        raise BackupError(f"There is no folder {path.parent}.")
    with TemporaryDirectory(prefix=".unfinished-backup-", dir=path.parent) as folder:
        unfinished = Path(folder, path.name)
        unfinished.touch(mode=0o600)
        with unfinished.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        path.touch(mode=0o600, exist_ok=False)  # the name may have been taken meanwhile
        unfinished.replace(path)
    sync_folder(path.parent)


@contextmanager
def _input(name: str) -> Iterator[IO[bytes]]:
    with ExitStack() as stack:
        file: IO[bytes] = sys.stdin.buffer if name == _PIPE else stack.enter_context(Path(name).open("rb"))
        if not file.seekable():  # the backup is read once to check it, and again to load it
            pipe, file = file, stack.enter_context(scratch_file())
            shutil.copyfileobj(pipe, file)
        yield file


def _report_lost(names: list[str]) -> int:
    if not names:
        return 0
    lines = [
        f"joute: The backup lacks {len(names)} of the uploads, which were not in the store when it was made.",
        "If that is a surprise, check the --data-dir and JOUTE_S3_URL of `joute backup`. They include:",
        *(f"  {name}" for name in names[:_NAMES_SHOWN]),
    ]
    print("\n".join(lines), file=sys.stderr)
    return _EXIT_UPLOADS_LOST
