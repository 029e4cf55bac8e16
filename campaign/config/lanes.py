"""Checking a file can take seconds, so uploads have threads of their own, and no caller has two of them at once."""

from collections import deque
from threading import Lock
from typing import Any

from waitress.channel import HTTPChannel
from waitress.task import ThreadedTaskDispatcher

_SMALL_BODY_BYTES = 100_000


class Lanes:
    """Stands in for Waitress's one pool of threads."""

    def __init__(self, threads_each: int) -> None:
        self._pages, self._uploads = ThreadedTaskDispatcher(), ThreadedTaskDispatcher()
        self._pages.set_thread_count(threads_each)
        self._uploads.set_thread_count(threads_each)
        self._lines: dict[str, deque[HTTPChannel]] = {}
        self._lock = Lock()

    def add_task(self, channel: HTTPChannel) -> None:
        request = channel.requests[0]
        is_multipart = request.headers.get("CONTENT_TYPE", "").lower().startswith("multipart/")
        if not is_multipart and request.body_bytes_received <= _SMALL_BODY_BYTES:
            self._pages.add_task(channel)  # type: ignore[arg-type]
            return
        caller = request.headers.get("AUTHORIZATION") or request.headers.get("COOKIE", "")
        with self._lock:
            self._lines.setdefault(caller, deque()).append(channel)
            if len(self._lines[caller]) == 1:
                self._give_turn(caller)

    def shutdown(self) -> None:
        self._uploads.shutdown()
        self._pages.shutdown()

    def end_turn(self, caller: str) -> None:
        with self._lock:
            self._lines[caller].popleft()
            if self._lines[caller]:
                self._give_turn(caller)
            else:
                del self._lines[caller]

    def _give_turn(self, caller: str) -> None:
        turn: Any = _Turn(self, caller, self._lines[caller][0])
        self._uploads.add_task(turn)


class _Turn:
    def __init__(self, lanes: Lanes, caller: str, channel: HTTPChannel) -> None:
        self._lanes, self._caller, self._channel = lanes, caller, channel

    def service(self) -> None:
        try:
            self._channel.service()
        finally:
            self._lanes.end_turn(self._caller)

    def cancel(self) -> None:
        self._channel.cancel()
