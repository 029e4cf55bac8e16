"""What all the ways of calling a system share: several calls at once, and the checks on each reply."""

from collections.abc import Callable, Generator, Iterable, Sequence
from queue import SimpleQueue
from threading import Event, Thread
from typing import NamedTuple, Protocol, Self

from scoring.challenge.meaning_texts import checked, read_structured_text, write_meaning
from scoring.challenge.meanings import Meaning
from scoring.challenge.sheet_rows import output_fault
from scoring.reports.tables import plain_line

MOST_FIRST_FAILURES = 20
LONGEST_REPLY = 2**24
_LONGEST_CAUSE = 400
_GAVE_UP = f"It was not called, because the first {MOST_FIRST_FAILURES} calls all failed."

Call = tuple[str, str]
"""A call is an utterance's id and its text."""


class Reply(NamedTuple):
    id: str
    output: Meaning = None
    failure: str = ""
    """This is the cause if the call failed, and is empty otherwise."""


class UnusableSystemError(Exception):
    """The system cannot be started, or none of its outputs can be trusted."""


class Caller(Protocol):
    def replies(self, calls: Sequence[Call]) -> Iterable[Reply]:
        """Yield one reply for each call."""

    def close(self) -> None:
        """Stop at once. Another thread may be waiting for a reply."""


class System:
    """A system to call. As a context manager, it ends the processes that it started."""

    def __init__(self, name: str, new_caller: Callable[[], Caller], select: Callable[[Meaning], Meaning], jobs: int):
        self.name, self._new_caller, self._select, self._jobs = name, new_caller, select, jobs
        self._callers: list[Caller] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        while self._callers:
            self._callers.pop().close()

    def replies(self, calls: Iterable[Call]) -> Generator[Reply, None, None]:
        """Yield one reply for each call as it comes, or raise UnusableSystemError. The ids must all differ."""
        waiting, arrivals, stop = dict(calls), SimpleQueue[Reply | Exception](), Event()
        self._callers = self._callers or [self._new_caller() for _ in range(self._jobs)]
        for index, caller in enumerate(self._callers[: len(waiting)]):
            share = list(waiting.items())[index :: self._jobs]
            Thread(target=_forward, args=(caller, share, arrivals, stop), daemon=True).start()
        has_worked, failures = False, 0
        try:
            while waiting and (has_worked or failures < MOST_FIRST_FAILURES):
                if isinstance(arrival := arrivals.get(), Exception):
                    raise arrival
                reply = self._checked(arrival)
                has_worked, failures = has_worked or not reply.failure, failures + bool(reply.failure)
                del waiting[reply.id]
                yield reply
        finally:
            if waiting:
                stop.set()
                self.close()
        yield from (Reply(each, failure=_GAVE_UP) for each in waiting)

    def _checked(self, reply: Reply) -> Reply:
        if not (cause := reply.failure):
            try:
                output = checked(read_structured_text(self._select(read_structured_text(reply.output))))
                if not (fault := output_fault(write_meaning(output))):
                    return Reply(reply.id, output)
                cause = f"{fault} --select can pick the meaning from a reply."
            except ValueError as error:
                cause = f"The reply cannot be used: {error}."
        return Reply(reply.id, failure=plain_line(cause[:_LONGEST_CAUSE]).encode(errors="replace").decode())


def timed_out(seconds: float) -> str:
    return f"It timed out, with no answer in {seconds:g} s. --timeout allows more."


def _forward(caller: Caller, calls: Sequence[Call], arrivals: SimpleQueue[Reply | Exception], stop: Event) -> None:
    try:
        for reply in caller.replies(calls):
            if stop.is_set():
                return
            arrivals.put(reply)
    except Exception as error:
        arrivals.put(error)
