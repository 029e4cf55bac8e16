"""Empty databases that are migrated once and then copied, because migrating takes longer than most tests."""

import fcntl
import hashlib
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.needs import ROOT
from tests.support.processes import joute

SQLITE_FILE = "joute.sqlite3"


def built_once(name, build):
    """Return the folder that `build` fills. All test processes share it, until a migration or a library changes."""
    inputs = [ROOT / "constraints.txt", *sorted(ROOT.glob("campaign/migrations/*.py"))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()[:12]
    kept = ROOT / ".pytest_cache/databases" / f"{name}-{digest}"
    kept.parent.mkdir(parents=True, exist_ok=True)
    with kept.with_name(f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not kept.exists():
            with TemporaryDirectory() as folder:
                build(Path(folder))
                shutil.copytree(folder, kept.with_name(name), dirs_exist_ok=True).rename(kept)
    return kept


def migrate(folder, **variables):
    done = joute("manage", "migrate", "--skip-checks", JOUTE_DATA_DIR=folder, **variables)
    assert done.returncode == 0, done.stderr


def copy_sqlite(target):
    shutil.copy(built_once("sqlite", migrate) / SQLITE_FILE, target)
