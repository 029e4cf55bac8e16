from collections.abc import Mapping
from typing import TypeVar

from django.http import Http404

Choice = TypeVar("Choice")


def chosen(name: str | None, choices: Mapping[str, Choice], default: Choice) -> Choice:
    """A name that is not on offer is refused: showing the default instead would pass for what was asked."""
    if name and name not in choices:
        raise Http404
    return choices[name] if name else default
