"""The flags that say how to call a system."""

import argparse
import json
import re
import shlex
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import jmespath
import urllib3

from campaign.cli.systems.calling import Caller, System
from campaign.cli.systems.command import CommandCaller
from campaign.cli.systems.endpoint import PLACEHOLDER, RASA_PATH, EndpointCaller, filled, rasa_meaning
from campaign.cli.systems.function import FunctionCaller
from scoring.challenge.meanings import Meaning

_GOES_WITH = {"plain": "command", "body": "http", "header": "http", "preset": "http"}
_HEADER = re.compile(r"([\w-]+)\s*:\s*([ -~]*)", re.ASCII)
_LONGEST_TIMEOUT, _MOST_JOBS = 86_400, 256


def add_system_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the system")
    way, add = group.add_mutually_exclusive_group(required=True).add_argument, group.add_argument
    way(
        "--python",
        type=_function,
        metavar="MODULE:FUNCTION",
        help="a function that takes a text and returns its output",
    )
    way(
        "--command",
        type=_command,
        metavar='"PROGRAM ARGS"',
        help='it reads lines of {"id": …, "text": …}, and writes a line of JSON for each',
    )
    way("--http", type=_address, metavar="URL", help='an endpoint that takes a POST of {"text": …}')
    add("--plain", action="store_true", help="the command reads and writes lines of text")
    add("--body", type=_body, metavar="JSON", help=f"post this, with the utterance in place of {PLACEHOLDER}")
    add(
        "--header", type=_header, action="append", default=[], metavar='"NAME: VALUE"', help="add a header to each POST"
    )
    add("--preset", choices=["rasa"], help=f"call Rasa's {RASA_PATH}, and keep the intent and the entities")
    add(
        "--select",
        type=_expression,
        metavar="JMESPATH",
        help="pick the meaning from each reply, as in result.frames[0]",
    )
    add(
        "--timeout",
        type=bounded(float, _LONGEST_TIMEOUT),
        default=60,
        metavar="SECONDS",
        help="the longest wait for one answer (default: 60)",
    )
    add(
        "--jobs",
        type=bounded(int, _MOST_JOBS),
        default=1,
        metavar="N",
        help="make this many calls at once (default: 1)",
    )


def system_from(parser: argparse.ArgumentParser, args: argparse.Namespace) -> System:
    """Return the system that the flags describe, or exit with 2 if they do not go together. Nothing starts yet."""
    for flag, way in _GOES_WITH.items():
        if getattr(args, flag) and not getattr(args, way):
            parser.error(f"--{flag} goes with --{way}")

    def select(reply: Meaning) -> Meaning:
        meaning = rasa_meaning(reply) if args.preset else reply
        return args.select.search(meaning) if args.select else meaning

    return System(*_named_caller(args), select, args.jobs)


def bounded(number_type: Callable[[str], float], most: int) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < (value := number_type(text)) <= most:
            raise argparse.ArgumentTypeError(f"must be above 0, and at most {most}")
        return value

    return number


def _named_caller(args: argparse.Namespace) -> tuple[str, Callable[[], Caller]]:
    if args.python:
        module, function = args.python
        return f"{module}:{function}", partial(FunctionCaller, module, function, args.timeout)
    if args.command:
        # The name goes into reports, and a flag may be followed by a key.
        name = " ".join(args.command).partition(" -")[0]
        return name, partial(CommandCaller, args.command, args.timeout, is_plain=args.plain)
    address = args.http._replace(path=RASA_PATH) if args.preset and args.http.path in (None, "/") else args.http
    body = args.body or {"text": PLACEHOLDER}
    name = f"{address.netloc}{address.path or ''}"
    return name, partial(EndpointCaller, address.url, body, dict(args.header), args.timeout)


def _function(text: str) -> tuple[str, str]:
    module, _, function = text.rpartition(":")
    if not module or not function:
        raise argparse.ArgumentTypeError("name the module and the function, as in my_nlu:parse")
    return module, function


def _command(text: str) -> list[str]:
    with suppress(ValueError):
        if words := shlex.split(text):
            return words
    raise argparse.ArgumentTypeError("give a program and its arguments, and close every quote")


def _address(text: str) -> urllib3.util.Url:
    with suppress(ValueError):
        address = urllib3.util.parse_url(text)
        if address.auth:
            raise argparse.ArgumentTypeError('give the password with --header "Authorization: …", not in the address')
        if address.scheme in ("http", "https") and address.host:
            return address
    raise argparse.ArgumentTypeError("give a whole address, such as http://localhost:5005/parse")


def _body(text: str) -> Meaning:
    for written in (text, text.replace(PLACEHOLDER, f'"{PLACEHOLDER}"')):
        with suppress(ValueError):
            if filled(body := json.loads(written), "") != body:
                return body
    raise argparse.ArgumentTypeError(f"""give JSON that holds {PLACEHOLDER}, as in '{{"query": "{PLACEHOLDER}"}}'""")


def _header(text: str) -> tuple[str, str]:
    if not (found := _HEADER.fullmatch(text.strip())):
        raise argparse.ArgumentTypeError('write it in ASCII, as in "Authorization: Bearer KEY"')
    return found[1], found[2]


def _expression(text: str) -> Any:
    try:
        return jmespath.compile(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"this is not JMESPath. {error}") from error
