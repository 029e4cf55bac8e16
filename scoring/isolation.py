"""Reading and scoring in a process of its own, which can be killed and whose crash harms no worker."""

import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from tempfile import TemporaryFile
from threading import Thread
from typing import NamedTuple, TypeVar

from scoring.notes import Notes, UnusableInputError
from scoring.sources import MEBIBYTE

Answer = TypeVar("Answer")

_TICK_SECONDS = 0.25
_ORPHAN_GRACE_SECONDS = 5
_OUT_OF_MEMORY = 97  # an exit status
# Or NumPy would take every core, and other workers need them.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}


class Limits(NamedTuple):
    seconds: float
    mebibytes: int
    """Held on Linux only."""
    niceness: int


class CrashError(Exception):
    """The process ended without an answer. What it printed may quote the reference."""


class TimeLimitError(Exception):
    pass


class MemoryLimitError(Exception):
    pass


def run_in_subprocess(task: Callable[[], Answer], limits: Limits, on_tick: Callable[[], None]) -> Answer:
    """Run a task that can be pickled, calling `on_tick` several times a second. An error that it raises ends the task.

    The task's UnusableInputError is raised here too.
    """
    deadline = time.monotonic() + limits.seconds
    with TemporaryFile() as question:
        pickle.dump((task, limits), question)
        question.seek(0)
        # Not multiprocessing, which would fork a threaded server or load the whole site again.
        # -P keeps the current folder off the path, and a group of its own keeps Ctrl-C from passing for a crash.
        command = [sys.executable, "-P", "-c", f"import {__name__}; {__name__}._answer()"]
        with subprocess.Popen(
            command,
            stdin=question,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            process_group=0,
            env=os.environ | _ONE_THREAD,
        ) as process:
            try:
                output, errors = _wait(process, deadline, on_tick)
            finally:
                process.kill()
    if process.returncode == _OUT_OF_MEMORY:
        raise MemoryLimitError
    if process.returncode != 0:
        raise CrashError(f"exit status {process.returncode}\n{errors.decode(errors='replace')[-4000:]}")
    answer: Answer | UnusableInputError = pickle.loads(output)
    if isinstance(answer, UnusableInputError):
        raise answer
    return answer


def with_notes(reader: Callable[[Notes], Answer], notes: Notes) -> tuple[Answer, Notes]:
    """A task's notes are copies, so they must come back with its answer."""
    return reader(notes), notes


def _wait(process: "subprocess.Popen[bytes]", deadline: float, on_tick: Callable[[], None]) -> tuple[bytes, bytes]:
    while time.monotonic() < deadline:
        try:
            return process.communicate(timeout=_TICK_SECONDS)
        except subprocess.TimeoutExpired:
            on_tick()
    raise TimeLimitError


def _answer() -> None:
    # systemd sends it to all of a service's processes. It is for the worker to end this one, which is then no crash.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    task, limits = pickle.load(sys.stdin.buffer)
    # Code that never yields keeps that thread from running, but not this timer.
    faulthandler.dump_traceback_later(limits.seconds + _ORPHAN_GRACE_SECONDS, exit=True)
    _restrain(limits)
    try:
        pickle.dump(task(), answers)
    except UnusableInputError as error:
        pickle.dump(error, answers)
    except MemoryError:
        os._exit(_OUT_OF_MEMORY)
    answers.flush()


def _end_with(worker_id: int) -> None:
    """If the worker is killed, nobody waits for the answer, and another worker needs the processor."""
    while os.getppid() == worker_id:
        time.sleep(_TICK_SECONDS)
    os._exit(1)


def _restrain(limits: Limits) -> None:
    if sys.platform != "win32":
        os.nice(limits.niceness)
    if sys.platform == "linux":
        import resource

        size, (_, most) = limits.mebibytes * MEBIBYTE, resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (size if most == resource.RLIM_INFINITY else min(size, most), most))
