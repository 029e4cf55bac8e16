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

from tests.support import migrated
from tests.support.needs import program
from tests.support.processes import Service, free_port


@contextmanager
def postgresql():
    """The database at `url` is migrated, and so is any new one. The one at `unmigrated_url` has no table."""
    version = subprocess.check_output([program("postgres"), "--version"], text=True).split()[2]
    with TemporaryDirectory() as name:
        shutil.copytree(migrated.built_once(f"postgresql-{version}", _new_cluster) / "data", Path(name) / "data")
        with _postgres(Path(name)) as server:
            yield server


def _new_cluster(folder):
    creation = [program("initdb"), "--no-sync", "--auth=trust", "--username=joute", "--encoding=UTF8", "data"]
    subprocess.run(creation, check=True, capture_output=True, **_as_owner_of(folder))
    with _postgres(folder) as server:
        migrated.migrate(folder / "site", DATABASE_URL=server.url.replace("/site", "/template1"))
        subprocess.run([program("psql"), server.unmigrated_url, "-qc", "CREATE DATABASE site"], check=True)


def _postgres(folder):
    port = free_port()
    command = [program("postgres"), "-D", "data", "-F", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
    server = Service(command, folder / "log", "ready to accept connections", **_as_owner_of(folder))
    server.url, server.unmigrated_url = (f"postgres://joute@127.0.0.1:{port}/{name}" for name in ("site", "postgres"))
    return server


def _as_owner_of(folder):
    options = {"cwd": folder, "env": os.environ | {"LC_ALL": "C"}}
    if os.geteuid() == 0:  # PostgreSQL refuses to run as root
        subprocess.run(["chown", "-R", "nobody", folder], check=True)
        options["user"] = "nobody"
    return options


@contextmanager
def redis(certificate=None):
    redis_server, port = program("redis-server", "valkey-server"), free_port()
    with TemporaryDirectory() as name:
        command = [redis_server, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        if certificate:
            command += ["--port", "0", "--tls-port", str(port), "--tls-auth-clients", "no"]
            command += ["--tls-cert-file", certificate.file, "--tls-key-file", certificate.key]
        with Service(command, Path(name) / "log", "Ready to accept connections", cwd=name) as server:
            server.url = f"{'rediss' if certificate else 'redis'}://127.0.0.1:{port}/0"
            yield server


@contextmanager
def both():
    with postgresql() as database, redis() as broker:
        yield {"DATABASE_URL": database.url, "REDIS_URL": broker.url}


if __name__ == "__main__":
    with both() as variables:
        status = subprocess.call(sys.argv[1:], env=os.environ | variables)
    sys.exit(status)
