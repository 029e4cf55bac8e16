"""PostgreSQL and Redis of the tests' own, on private ports.

`python -m tests.support.servers COMMAND...` runs a command with DATABASE_URL and REDIS_URL naming them.
"""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.needs import program
from tests.support.processes import Service, free_port


@contextmanager
def postgresql():
    initdb, postgres, port = program("initdb"), program("postgres"), free_port()
    with TemporaryDirectory() as name:
        folder, options = Path(name), {"cwd": name, "env": os.environ | {"LC_ALL": "C"}}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            options["user"] = "nobody"
            shutil.chown(folder, "nobody")
        creation = [initdb, "--no-sync", "--auth=trust", "--username=joute", "--encoding=UTF8", "data"]
        subprocess.run(creation, check=True, capture_output=True, **options)
        command = [postgres, "-D", "data", "-F", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        with Service(command, folder / "log", "ready to accept connections", **options) as server:
            server.url = f"postgres://joute@127.0.0.1:{port}/postgres"
            yield server


@contextmanager
def redis():
    redis_server, port = program("redis-server", "valkey-server"), free_port()
    with TemporaryDirectory() as name:
        command = [redis_server, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        with Service(command, Path(name) / "log", "Ready to accept connections", cwd=name) as server:
            server.url = f"redis://127.0.0.1:{port}/0"
            yield server


@contextmanager
def both():
    with postgresql() as database, redis() as broker:
        yield {"DATABASE_URL": database.url, "REDIS_URL": broker.url}


if __name__ == "__main__":
    with both() as variables:
        status = subprocess.call(sys.argv[1:], env=os.environ | variables)
    sys.exit(status)
