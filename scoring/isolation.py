"""Scoring in a process of its own, which can be killed and whose crash harms no worker."""

import faulthandler
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from tempfile import TemporaryFile

from scoring.contract import Metrics, ReferenceFiles
from scoring.notes import Notes, UnusableInputError
from scoring.options import Options, Scope
from scoring.registry import AnyKind
from scoring.sources import Source

_TICK_SECONDS = 0.25
_ORPHAN_GRACE_SECONDS = 5


class ScorerCrashError(Exception):
    """The process ended without an answer. What it printed may quote the reference."""


class TimeLimitError(Exception):
    pass


@dataclass(frozen=True)
class Request:
    kind: AnyKind
    reference_files: ReferenceFiles
    run: Source
    options: Options
    seconds: float


def score_apart(request: Request, on_tick: Callable[[], None]) -> dict[str, Metrics]:
    """Score the run, calling `on_tick` several times a second. An error that it raises ends the process."""
    deadline = time.monotonic() + request.seconds
    with TemporaryFile() as question:
        pickle.dump(request, question)
        question.seek(0)
        # Not multiprocessing, which would fork a threaded server or load the whole site again.
        # -P keeps the current folder off the path, and a new session keeps Ctrl-C from passing for a crash.
        command = [sys.executable, "-P", "-c", f"import {__name__}; {__name__}._answer()"]
        with subprocess.Popen(
            command, stdin=question, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True
        ) as process:
            try:
                output, errors = _wait(process, deadline, on_tick)
            finally:
                process.kill()
    if process.returncode != 0:
        raise ScorerCrashError(f"exit status {process.returncode}\n{errors.decode(errors='replace')[-4000:]}")
    answer: dict[str, Metrics] | UnusableInputError = pickle.loads(output)
    if isinstance(answer, UnusableInputError):
        raise answer
    return answer


def _wait(process: "subprocess.Popen[bytes]", deadline: float, on_tick: Callable[[], None]) -> tuple[bytes, bytes]:
    while time.monotonic() < deadline:
        try:
            return process.communicate(timeout=_TICK_SECONDS)
        except subprocess.TimeoutExpired:
            on_tick()
    raise TimeLimitError


def _answer() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    request: Request = pickle.load(sys.stdin.buffer)
    # If the worker is killed, nobody is left to enforce the limit but this process.
    faulthandler.dump_traceback_later(request.seconds + _ORPHAN_GRACE_SECONDS, exit=True)
    kind, options = request.kind, request.options
    reference = kind.read_reference(request.reference_files, kind.values(options, Scope.MEASURE), Notes())
    try:
        run = kind.read_run(request.run, options, Notes())
    except UnusableInputError as error:
        pickle.dump(error, answers)
    else:
        pickle.dump(kind.score(reference, run, options), answers)
    answers.flush()
