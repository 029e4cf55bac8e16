"""Seeded mutations of valid files: of their bytes, of their structure, and of what is inside a zip."""

import json
import re
import signal
from contextlib import contextmanager
from random import Random

from django.core.exceptions import ValidationError
from django.db import transaction

from scoring.notes import UnusableInputError
from tests.support.archives import export, kept, load, sealed
from tests.support.readers import READERS, unzipped, zipped

PATIENCE = 10
"""Seconds of processor time for one small file."""

_TOKEN = re.compile(rb"<[^<>\n]*>|\"[^\"\n]*\"|\w+|[\x80-\xff]+|.", re.DOTALL)
_SIGNS = [
    *"\0\t\n\r\f\x1a\x1e\x85\u2028\ufeff\xa0\u0301\u0f73İß²٣𝔞 \"'<>&|;,:=+-*#%/\\[]{}()_",
    *("___", "===", "**", "```", "%(a)s", "&#0;", "&#x1e;", "&#13;", "&a;", "<![CDATA[", "<!--", "\\ud800", "\\u0000"),
    *("<ALT>", "</ALT>", "<EM>", "</EM>", "<EM/>", "<OMITIDO>", "</OMITIDO>", "<DOC>", "<term/>", "<termEntry/>"),
    *("<1>", "</1.1>", "<RES=", "ERR=", "-DOCSTART-", "I-", "VERSION SYSTEME : ", '<?xml version="1.0" encoding="x"?>'),
    *("0", "-1", "1e999", "NaN", "1,5", "999999999", "9" * 5000, "XFD1048576", "null", "true", "[]", "{}"),
]
_VALUES = [None, True, 0, 1, 2, 3, -1, 0.5, 999_999_999, 10**30, 1e308, "", " ", "a", "é" * 300, "\0", "\ud800", "%s"]
_VALUES += [[], [[]], [None], ["a"], {}, {"a": {}}, "0001-01-01", "9999-12-31T23:59:59-23:00", "1900-01-01T00:00+23:00"]


class HangError(BaseException):
    """Not an Exception, which a reader could take for a damaged file."""


@contextmanager
def patiently(seconds=PATIENCE):
    def give_up(*details):
        raise HangError

    previous = signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


def mutated(data, chance):
    if data.startswith(b"PK") and chance.random() < 0.7:
        return zipped(with_a_mutated_member(unzipped(data), chance))
    for _ in range(chance.choice([1, 1, 1, 2, 4])):
        data = chance.choice([_bytes, _tokens, _tokens, _lines, _json_value])(data, chance) or b" "
    return data


def with_a_mutated_member(members, chance):
    name = chance.choice(list(members))
    if chance.random() < 0.05:
        content = members.pop(name)
        return members | chance.choice([{}, {f"../{name}": content}, {name: zipped({name: content})}])
    return members | {name: mutated(members[name], chance)}


def fuzz_reader(name, seeds):
    """Returns how many of the files were accepted."""
    reader = READERS[name]
    sample = reader.sample()
    return sum(_is_accepted(reader.read, mutated(sample, Random(seed)), seed) for seed in seeds)


def fuzz_archive(method, importer, seeds):
    """Most get right checksums again, or no record would ever be read. What is imported must export."""
    files = kept(method)

    def import_and_export(data):
        with transaction.atomic():
            export(load(data, importer))
            transaction.set_rollback(True)

    def archive(chance):
        if (draw := chance.random()) < 0.1:
            return _bytes(zipped(files), chance)
        if draw < 0.4:
            return zipped(sealed(with_a_mutated_member(dict(files), chance)))
        path = chance.choice([path for path in files if path.startswith("records/")])
        return zipped(sealed(files | {path: _json_value(files[path], chance)}))

    return sum(_is_accepted(import_and_export, archive(Random(seed)), seed) for seed in seeds)


def _is_accepted(read, data, seed):
    try:
        with patiently():
            read(data)
    except (UnusableInputError, ValidationError) as refusal:
        assert str(refusal).encode()  # noqa: PT017 - its words must be fit to show and to store
        return False
    except (Exception, HangError) as error:
        error.add_note(f"With the seed {seed}: {data[:2000]!r}")
        raise
    return True


def _bytes(data, chance):
    at = chance.randrange(len(data))
    new = chance.choice([b"", chance.randbytes(1), bytes([data[at] ^ 1 << chance.randrange(8)]), b"\xff" * 4, bytes(4)])
    return data[:at] if chance.random() < 0.1 else data[:at] + new + data[at + max(len(new), 1) :]


def _tokens(data, chance):
    tokens = chance.choice([_TOKEN.findall, re.compile(rb"(\w+)").split])(data)
    return _rearranged(tokens, chance.choice(_SIGNS).encode(), chance)


def _lines(data, chance):
    return _rearranged(data.splitlines(keepends=True), chance.choice(_SIGNS).encode() + b"\n", chance)


def _rearranged(pieces, foreign, chance):
    at, other = chance.randrange(len(pieces)), chance.choice(pieces)
    own = pieces[at]
    repeats = 30_000 // (len(own + foreign))
    choices = [b"", other, own + other, own.swapcase(), foreign, foreign, own + foreign, own + foreign]
    pieces[at] = chance.choice([*choices, own * repeats, own + foreign * repeats])
    return b"".join(pieces)


def _json_value(data, chance):
    """Gives one value, at any depth, an odd one or that of a neighbour. Other files have a token changed."""
    lines = data.splitlines()
    try:
        records = [json.loads(line) for line in lines]
        places = list(_places(records))
    except (ValueError, RecursionError):
        return _tokens(data, chance)
    holder, key = chance.choice(places)
    alike = [other[name] for other, name in places if name == key]
    holder[key] = json.loads(json.dumps(chance.choice(chance.choice([_VALUES, alike]))))
    return "".join(f"{json.dumps(record)}\n" for record in records).encode()


def _places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])
