"""The person on whose behalf the services act. The audit log names them, and they are not notified."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from campaign.models import User

_author: ContextVar[Callable[[], object]] = ContextVar("author", default=lambda: None)


@contextmanager
def on_behalf_of(author: User | Callable[[], object] | None) -> Iterator[None]:
    """Set the author: a user, None for the site itself, or a function called at each write if it is not known yet."""
    token = _author.set(author if callable(author) else lambda: author)
    try:
        yield
    finally:
        _author.reset(token)


def current_author() -> User | None:
    author = _author.get()()
    return author if isinstance(author, User) else None
