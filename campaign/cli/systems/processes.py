"""A process that is spoken to in lines, and that may hang or die at any time."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import IO, cast

from campaign.cli.systems.calling import LONGEST_REPLY, UnusableSystemError, timed_out

_SECONDS_TO_END = 2


class NoAnswerError(Exception):
    """A process timed out or ended. The message is the cause to give for its call."""


class Process:
    def __init__(self, command: Sequence[str]) -> None:
        # With these, a Python program answers line by line and in UTF-8, wherever it runs.
        environment = {"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8", **os.environ}
        pipe = subprocess.PIPE
        try:
            # In a session of its own it misses Ctrl-C, and can be ended along with its children.
            self._popen = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, start_new_session=True
            )
        except OSError as error:
            raise UnusableSystemError(f"{command[0]} cannot be started ({error.strerror}).") from error
        self._input, self._lines, self._last_log = cast(IO[bytes], self._popen.stdin), SimpleQueue[bytes](), ""
        self._logger = Thread(target=self._relay_log, daemon=True)
        self._logger.start()
        Thread(target=self._collect_lines, daemon=True).start()

    @property
    def has_succeeded(self) -> bool:
        return self._popen.poll() == 0

    def write(self, text: str, *, is_last: bool = False) -> None:
        with suppress(OSError, ValueError):  # if it has ended, reading will tell how
            self._input.write(text.encode())
            self._input.flush()
        if is_last:
            with suppress(OSError):
                self._input.close()

    def read_line(self, timeout: float | None) -> bytes:
        try:
            line = self._lines.get(timeout=timeout)
        except Empty:
            raise NoAnswerError(timed_out(timeout or 0)) from None
        if not line:
            raise NoAnswerError(self._ending())
        return line

    def kill(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self._popen.kill()
            else:
                os.killpg(self._popen.pid, signal.SIGKILL)
        self._popen.wait()
        self._logger.join(_SECONDS_TO_END)

    def wait(self) -> int | None:
        """Give the process a moment to end by itself, and return its status if it does."""
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(_SECONDS_TO_END)
            self._logger.join(_SECONDS_TO_END)
        return self._popen.returncode

    def _ending(self) -> str:
        if (status := self.wait()) is None:
            return "The program closed its output without answering."
        how = f"ended with status {status}" if status >= 0 else f"was killed ({signal.strsignal(-status)})"
        return f"The program {how} without answering." + f" It last said: {self._last_log}" * bool(self._last_log)

    def _collect_lines(self) -> None:
        with cast(IO[bytes], self._popen.stdout) as output:
            for line in iter(partial(output.readline, LONGEST_REPLY), b""):
                self._lines.put(line)
        self._lines.put(b"")

    def _relay_log(self) -> None:
        """Copy the log through sys.stderr, which keeps it above the progress bar."""
        with cast(IO[bytes], self._popen.stderr) as log:
            for line in iter(partial(log.readline, LONGEST_REPLY), b""):
                text = line.decode(errors="replace")
                self._last_log = text.strip() or self._last_log
                with suppress(OSError):
                    sys.stderr.write(text)


class Program:
    """A command that has one process at a time, until it is closed."""

    def __init__(self, command: Sequence[str]) -> None:
        self._command, self._lock, self._is_closed = command, Lock(), False
        self._process: Process | None = None

    def restart(self) -> Process:
        with self._lock:
            self._kill()
            if self._is_closed:
                raise UnusableSystemError("The run has stopped.")
            self._process = Process(self._command)
            return self._process

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._kill()

    def _kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process = None
