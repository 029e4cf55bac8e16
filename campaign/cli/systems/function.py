"""Calls a Python function in a process of its own, so that it can print, hang or crash without harm to the run."""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from campaign.cli.systems.calling import Call, Reply, UnusableSystemError
from campaign.cli.systems.processes import NoAnswerError, Process, Program

_HOST = Path(__file__).with_name("function_host.py")


class FunctionCaller:
    def __init__(self, module: str, function: str, timeout: float) -> None:
        self._name, self._timeout = f"{module}:{function}", timeout
        self._program = Program([sys.executable, "-P", str(_HOST), module, function])
        self._process: Process | None = None
        self._is_busy = self._has_loaded = False

    def replies(self, calls: Sequence[Call]) -> Iterator[Reply]:
        for call_id, text in calls:
            self._is_busy = True
            try:
                self._process = process = self._process or self._loaded()
                process.write(f"{json.dumps(text)}\n")
                reply = Reply(call_id, **json.loads(process.read_line(self._timeout)))
            except NoAnswerError as error:
                self._process, reply = None, Reply(call_id, failure=str(error))
            except (ValueError, RecursionError):
                self._process, reply = None, Reply(call_id, failure="The output is too large to be read.")
            self._is_busy = False
            yield reply

    def close(self) -> None:
        if (process := self._process) and not self._is_busy:
            process.write("", is_last=True)  # it can then close its own files
            process.wait()
        self._program.close()

    def _loaded(self) -> Process:
        """Start the process. Loading has no time limit, since a model may take minutes."""
        process = self._program.restart()
        try:
            failure = json.loads(process.read_line(None)).get("failure")
        except NoAnswerError as error:
            failure = str(error)
        if failure:
            # After a crash, stopping the run would throw away the outputs so far.
            error_type = NoAnswerError if self._has_loaded else UnusableSystemError
            raise error_type(f"{self._name} cannot be loaded. {failure}")
        self._has_loaded = True
        return process
