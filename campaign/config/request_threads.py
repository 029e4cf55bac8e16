"""Checking a file can take seconds, so a caller's uploads are served one at a time and cannot take all the threads.

No thread is kept for pages. On an overloaded site, people who reload them would take the processor from uploads.
"""

from collections import deque
from dataclasses import dataclass
from threading import Lock
from typing import Any

from waitress.channel import HTTPChannel
from waitress.task import ThreadedTaskDispatcher

_SMALL_BODY_BYTES = 100_000


class RequestThreads(ThreadedTaskDispatcher):
    def __init__(self, count: int) -> None:
        super().__init__()
        self._uploads_by_caller: dict[str, deque[Any]] = {}
        self._lock = Lock()
        self.set_thread_count(count)

    def add_task(self, task: Any) -> None:
        request = task.requests[0]
        is_multipart = request.headers.get("CONTENT_TYPE", "").lower().startswith("multipart/")
        if not is_multipart and request.body_bytes_received <= _SMALL_BODY_BYTES:
            super().add_task(task)
            return
        caller = request.headers.get("AUTHORIZATION") or request.headers.get("COOKIE", "")
        with self._lock:
            uploads = self._uploads_by_caller.setdefault(caller, deque())
            uploads.append(_Upload(self, caller, task))
            if len(uploads) == 1:
                super().add_task(uploads[0])

    def end_turn(self, caller: str) -> None:
        with self._lock:
            uploads = self._uploads_by_caller[caller]
            uploads.popleft()
            if uploads:
                super().add_task(uploads[0])
            else:
                del self._uploads_by_caller[caller]


@dataclass
class _Upload:
    threads: RequestThreads
    caller: str
    channel: HTTPChannel

    def service(self) -> None:
        try:
            self.channel.service()
        finally:
            self.threads.end_turn(self.caller)

    def cancel(self) -> None:
        self.channel.cancel()
