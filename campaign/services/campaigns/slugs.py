from collections.abc import Container
from itertools import count
from typing import Any

from django.db.models import QuerySet
from django.utils.text import slugify

_LONGEST_STEM = 44


def free_slug(name: str, siblings: QuerySet[Any]) -> str:
    stem = slugify(name.lower().replace("œ", "oe").replace("æ", "ae"))[:_LONGEST_STEM].strip("-") or "untitled"
    taken = set(siblings.filter(slug__startswith=stem).values_list("slug", flat=True))
    return first_free(stem, taken)


def first_free(stem: str, taken: Container[str]) -> str:
    return next(name for number in count(1) if (name := stem if number == 1 else f"{stem}-{number}") not in taken)
