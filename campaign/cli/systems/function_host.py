"""The process in which a designer's function runs. Each line that it reads is a text, and each that it writes a reply.

It imports nothing of Joute, whose package names the designer's folder may hide.
"""

import dataclasses
import inspect
import json
import os
import pkgutil
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping, Set
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any
from uuid import UUID

# These turn into plain data the objects of NumPy and PyTorch, pydantic, pandas and named tuples.
_CONVERTERS = ("model_dump", "to_dict", "tolist", "_asdict")


class _NotJsonError(Exception):
    pass


def main(module: str, name: str) -> None:
    # The pipes move to other descriptors, so that nothing which the function prints or reads can touch them.
    texts, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    try:
        function = _load(module, name)
    except (Exception, SystemExit) as error:
        advice = f" Joute looked in the current folder, and in the packages of {sys.executable}."
        replies.write(json.dumps({"failure": _cause(error) + advice * isinstance(error, ModuleNotFoundError)}) + "\n")
        return
    replies.write("{}\n")
    for line in texts:
        replies.write(f"{_reply(function, json.loads(line))}\n")


def _load(module: str, name: str) -> Callable[[str], object]:
    sys.argv = [module]
    sys.path.insert(0, str(Path.cwd()))
    if module.endswith(".py"):
        sys.path.insert(0, str(Path(module).resolve().parent))
        module = Path(module).stem
    if not callable(function := pkgutil.resolve_name(f"{module}:{name}")):
        raise TypeError(f"{name} is not a function")
    return function  # type: ignore[no-any-return]


def _reply(function: Callable[[str], object], text: str) -> str:
    try:
        output = function(text)
        if inspect.iscoroutine(output):
            output = _event_loop().run_until_complete(output)
        return json.dumps({"output": _plain(output)})
    except _NotJsonError as error:
        failure = f"Its output holds an object of the class {error}. Return texts, numbers, lists and dictionaries."
    except (Exception, SystemExit) as error:
        failure = _cause(error)
    return json.dumps({"failure": failure})


@cache
def _event_loop() -> Any:
    import asyncio

    return asyncio.new_event_loop()


def _plain(value: Any) -> object:
    if isinstance(value, Enum):
        return _plain(value.value)
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, Mapping):
        return {str(_plain(key)): _plain(part) for key, part in value.items()}
    if dataclasses.is_dataclass(value):
        return {each.name: _plain(getattr(value, each.name)) for each in dataclasses.fields(value)}
    if converter := next((name for name in _CONVERTERS if hasattr(value, name)), None):
        return _plain(getattr(value, converter)())
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, date | time | timedelta | UUID):
        return str(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return [_plain(each) for each in (sorted(value, key=repr) if isinstance(value, Set) else value)]
    raise _NotJsonError(type(value).__name__)


def _cause(error: BaseException) -> str:
    """Name the error, and the last line that it went through in the designer's folder."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [each for each in frames if each.filename.startswith(str(Path.cwd())) and each.filename != __file__]
    places = [f" ({Path(each.filename).name}, line {each.lineno})" for each in own if "-packages" not in each.filename]
    return f"{type(error).__name__}: {error}".rstrip(": .") + "".join(places[-1:]) + "."


if __name__ == "__main__":
    main(*sys.argv[1:])
