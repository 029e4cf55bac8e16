"""On whose behalf the services are working. The audit log names that person, and notifications spare them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from campaign.models import User

_author: ContextVar[Callable[[], object]] = ContextVar("author", default=lambda: None)


@contextmanager
def on_behalf_of(author: User | Callable[[], object] | None) -> Iterator[None]:
    """A function is asked at each write, for when the person is not known yet. None is the site itself."""
    token = _author.set(author if callable(author) else lambda: author)
    try:
        yield
    finally:
        _author.reset(token)


def current_author() -> User | None:
    author = _author.get()()
    return author if isinstance(author, User) else None
