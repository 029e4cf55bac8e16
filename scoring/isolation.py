"""This module reads and scores in a subprocess, which can be killed and whose crash harms no worker."""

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

Result = TypeVar("Result")

_TICK_SECONDS = 0.25
_ORPHAN_GRACE_SECONDS = 5
_OUT_OF_MEMORY = 97  # an exit status
# By default NumPy takes every core, and other workers need them.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}


class Limits(NamedTuple):
    seconds: float
    mebibytes: int
    """The memory limit is enforced on Linux only."""
    niceness: int


class CrashError(Exception):
    """The process ended without a result. What it printed may quote the reference."""


class TimeLimitError(Exception):
    pass


class MemoryLimitError(Exception):
    pass


def run_in_subprocess(task: Callable[[], Result], limits: Limits, on_tick: Callable[[], None]) -> Result:
    """Run a picklable task in a subprocess. Return its result, or raise its UnusableInputError.

    `on_tick` is called several times a second. If it raises an error, the task is killed.
    """
    deadline = time.monotonic() + limits.seconds
    with TemporaryFile() as task_file:
        pickle.dump((task, limits), task_file)
        task_file.seek(0)
        # multiprocessing would fork a threaded server or load the whole site again.
        # -P keeps the current folder off the path, and a new process group keeps Ctrl-C from looking like a crash.
        command = [sys.executable, "-P", "-c", f"import {__name__}; {__name__}._subprocess_main()"]
        with subprocess.Popen(
            command,
            stdin=task_file,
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
    result: Result | UnusableInputError = pickle.loads(output)
    if isinstance(result, UnusableInputError):
        raise result
    return result


def with_notes(reader: Callable[[Notes], Result], notes: Notes) -> tuple[Result, Notes]:
    """Return the reader's result with its notes, because a subprocess fills only a copy of them."""
    return reader(notes), notes


def _wait(process: "subprocess.Popen[bytes]", deadline: float, on_tick: Callable[[], None]) -> tuple[bytes, bytes]:
    while time.monotonic() < deadline:
        try:
            return process.communicate(timeout=_TICK_SECONDS)
        except subprocess.TimeoutExpired:
            on_tick()
    raise TimeLimitError


def _subprocess_main() -> None:
    # systemd sends SIGTERM to all of a service's processes. Only the worker may end this one, or it looks like a crash.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    result_pipe, sys.stdout = sys.stdout.buffer, sys.stderr
    Thread(target=_exit_with_worker, args=[os.getppid()], daemon=True).start()
    task, limits = pickle.load(sys.stdin.buffer)
    # Code that never releases the GIL blocks that thread, but not this timer.
    faulthandler.dump_traceback_later(limits.seconds + _ORPHAN_GRACE_SECONDS, exit=True)
    _apply_limits(limits)
    try:
        pickle.dump(task(), result_pipe)
    except UnusableInputError as error:
        pickle.dump(error, result_pipe)
    except MemoryError:
        os._exit(_OUT_OF_MEMORY)
    result_pipe.flush()


def _exit_with_worker(worker_id: int) -> None:
    """Exit when the worker dies: nobody waits for the result, and another worker needs the processor."""
    while os.getppid() == worker_id:
        time.sleep(_TICK_SECONDS)
    os._exit(1)


def _apply_limits(limits: Limits) -> None:
    if sys.platform != "win32":
        os.nice(limits.niceness)
    if sys.platform == "linux":
        import resource

        size, (_, hard_limit) = limits.mebibytes * MEBIBYTE, resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(
            resource.RLIMIT_DATA, (size if hard_limit == resource.RLIM_INFINITY else min(size, hard_limit), hard_limit)
        )
