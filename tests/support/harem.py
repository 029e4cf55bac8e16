"""HAREM files for tests, in a short notation: [words/CATEG TIPO SUBTIPO;NAME=value;…] is an entity."""

import re

import pytest

from scoring.harem import KIND
from scoring.notes import Notes, UnusableInputError
from scoring.sources import Source


def _entity(found):
    names = ("CATEG", "TIPO", "SUBTIPO")
    labels, *others = (found[2] or "").split(";")
    pairs = [*zip(names, labels.split(), strict=False), *(each.split("=") for each in others)]
    attributes = "".join(f' {name}="{value}"' for name, value in pairs)
    return f"<EM{attributes}>{found[1]}</EM>"


def collection(documents, name="run.xml"):
    documents = {"d": documents} if isinstance(documents, str) else documents
    entity = re.compile(r"\[([^\]/]*)(?:/([^\]]*))?\]")
    body = "\n".join(f'<DOC DOCID="{docid}">{entity.sub(_entity, text)}</DOC>' for docid, text in documents.items())
    return Source(name, f"<c>\n{body}\n</c>".encode())


def source(content, name="run.xml"):
    """A file as it is, or documents in the short notation."""
    return content if isinstance(content, Source) else collection(content, name)


def reference_files(gold, public=None, conf=None):
    return {
        "gold": [source(gold, "gold.xml")],
        "collection": [source(public, "public.xml")] if public else [],
        "conf": [Source("harem.conf", conf.encode())] if conf else [],
    }


def score(gold, run, notes=None, conf=None, kind=KIND, **given):
    """As the command line does it, for one scenario."""
    options, notes = kind.values(given), notes or Notes()
    reference = kind.read_reference(reference_files(gold, conf=conf), options, Notes())
    run = kind.read_run(source(run), options, notes)
    kind.check_alone(reference, run, options, notes)
    [metrics] = kind.score(reference, run, kind.views(reference), options).values()
    return metrics


def problems(action, *arguments, **options):
    """The line and the code of each problem for which the action refuses its input."""
    with pytest.raises(UnusableInputError) as raised:
        action(*arguments, **options)
    return [(each.line, each.code) for each in raised.value.problems]
