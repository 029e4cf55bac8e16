"""Shows how the calls are going, on standard error."""

import sys
from collections.abc import Generator, Iterable

from campaign.cli.systems.calling import Reply

_FAILURES_SHOWN = 5


def with_progress(replies: Iterable[Reply], total: int, title: str = "Calling") -> Generator[Reply, None, None]:
    """Pass the replies on. Print the first different causes of failure as they come and, on a terminal, a bar."""
    causes = set[str]()
    for reply in _with_bar(replies, total, title) if sys.stderr.isatty() else replies:
        if reply.failure and reply.failure not in causes and len(causes) < _FAILURES_SHOWN:
            causes.add(reply.failure)
            print(f"{reply.id}: {reply.failure}", file=sys.stderr)
        yield reply


def _with_bar(replies: Iterable[Reply], total: int, title: str) -> Generator[Reply, None, None]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (title, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(title, total=total)
        for reply in replies:
            progress.advance(task)
            yield reply
