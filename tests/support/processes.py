import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

JOUTE = str(Path(sys.executable).with_name("joute"))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


def clean_environment(**variables):
    """This process's environment, less whatever would choose a site or a mode."""
    choosing = ("JOUTE_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(choosing)}
    return kept | {name: str(value) for name, value in variables.items()}


def joute(*words, cwd=None, **variables):
    command = [JOUTE, *map(str, words)]
    return subprocess.run(
        command, cwd=cwd, env=clean_environment(**variables), capture_output=True, encoding="utf-8", timeout=120
    )


@contextmanager
def running(command, log, ready, **options):
    """A process whose output goes to the file `log`, from the moment that it has printed `ready`."""
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output, **options) as process:
        try:
            wait_until(lambda: ready in log.read_text() or process.poll() is not None, f"{command} to start")
            assert process.poll() is None, log.read_text()
            yield process
        finally:
            process.terminate()
            try:
                process.wait(20)
            finally:
                process.kill()
