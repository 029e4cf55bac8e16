"""Calls a command that reads a line for each utterance, and writes a line for each, in order."""

import json
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from threading import Thread

from campaign.cli.systems.calling import LONGEST_REPLY, Call, Reply, UnusableSystemError
from campaign.cli.systems.processes import NoAnswerError, Process, Program
from scoring.challenge.meanings import Meaning, same_facts
from scoring.challenge.wording import one_line
from scoring.notes import excerpt

_OUT_OF_STEP = (
    "The command wrote %s lines than it was given, so its outputs cannot be matched with the utterances. "
    "It must write exactly one line for each, and send anything else to standard error."
)


class CommandCaller:
    def __init__(self, command: Sequence[str], timeout: float, *, is_plain: bool) -> None:
        self._program, self._timeout, self._is_plain = Program(command), timeout, is_plain

    def replies(self, calls: Sequence[Call]) -> Iterator[Reply]:
        """Give all the calls to one process. After a failure, another takes those that are left."""
        done, size, is_probing = 0, len(calls), False
        while batch := calls[done : done + (1 if is_probing else size)]:
            answered, failure = yield from self._run(batch)
            done, is_probing = done + answered, False
            if failure and (answered or len(batch) == 1):
                yield Reply(calls[done][0], failure=failure)
                done, size = done + 1, len(calls)
            elif failure:
                # It may answer only at the end, and any call may be the cause. Try the first alone, then halves.
                size, is_probing = len(batch) // 2, True

    def close(self) -> None:
        self._program.close()

    def _run(self, batch: Sequence[Call]) -> Generator[Reply, None, tuple[int, str]]:
        """Yield the replies of one process. Return their number, and why the next call failed if one did."""
        process, ids, output = self._started(batch), {call_id for call_id, _ in batch}, None
        for place, (call_id, _) in enumerate(batch):
            try:
                output = self._read(process, call_id, ids)
            except NoAnswerError as error:
                if place and process.has_succeeded:
                    self._check_in_step(batch[place - 1], output)
                return place, str(error)
            if place == len(batch) - 1:
                self._check_nothing_follows(process)
            yield Reply(call_id, output)
        return len(batch), ""

    def _started(self, batch: Sequence[Call]) -> Process:
        lines = (one_line(text) if self._is_plain else json.dumps({"id": id_, "text": text}) for id_, text in batch)
        process = self._program.restart()
        Thread(target=process.write, args=["\n".join([*lines, ""])], kwargs={"is_last": True}, daemon=True).start()
        return process

    def _read(self, process: Process, call_id: str, ids: set[str]) -> Meaning:
        line = process.read_line(self._timeout)
        while not self._is_plain and line.isspace():
            line = process.read_line(self._timeout)
        if len(line) == LONGEST_REPLY:
            raise NoAnswerError("The output is too large to be read.")
        try:
            output = line.decode().rstrip("\r\n") if self._is_plain else json.loads(line)
        except (ValueError, RecursionError):
            shown = excerpt(line.decode(errors="replace"))
            advice = "UTF-8." if self._is_plain else "a line of JSON. Send logs to standard error, or use --plain."
            raise NoAnswerError(f"The command wrote “{shown}”, which is not {advice}") from None
        # An id that is given back is no part of the meaning.
        if isinstance(output, dict) and str(output.get("id")) in ids and (other := output.pop("id")) != call_id:
            raise NoAnswerError(f"The command answered for {other} in its place. It must answer in order.")
        return output

    def _check_nothing_follows(self, process: Process) -> None:
        process.wait()
        with suppress(NoAnswerError):
            while process.read_line(0.1).isspace():
                pass
            raise UnusableSystemError(_OUT_OF_STEP % "more")

    def _check_in_step(self, call: Call, output: Meaning) -> None:
        """Ask again for the last output, to tell a program that stopped early from one that skipped a line."""
        with suppress(NoAnswerError):
            if same_facts(self._read(self._started([call]), call[0], {call[0]}), output):
                return
        raise UnusableSystemError(_OUT_OF_STEP % "fewer")
