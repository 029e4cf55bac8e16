"""HAREM files for tests, in a short notation: [words/CATEG TIPO SUBTIPO] is an entity."""

import re

from scoring.harem import KIND
from scoring.notes import Notes
from scoring.sources import Source


def _entity(found):
    names = ("CATEG", "TIPO", "SUBTIPO")
    attributes = "".join(f' {name}="{value}"' for name, value in zip(names, (found[2] or "").split(), strict=False))
    return f"<EM{attributes}>{found[1]}</EM>"


def collection(documents, name="run.xml"):
    documents = {"d": documents} if isinstance(documents, str) else documents
    entity = re.compile(r"\[([^\]/]*)(?:/([^\]]*))?\]")
    body = "\n".join(f'<DOC DOCID="{docid}">{entity.sub(_entity, text)}</DOC>' for docid, text in documents.items())
    return Source(name, f"<c>\n{body}\n</c>".encode())


def score(gold, run, notes=None, conf=None, **given):
    options, notes = KIND.values(given), notes or Notes()
    files = {"gold": [collection(gold, "gold.xml")], "conf": [Source("harem.conf", conf.encode())] if conf else []}
    reference = KIND.read_reference(files, options, Notes())
    [metrics] = KIND.score(reference, KIND.read_run(collection(run), options, notes), options, notes).values()
    return metrics
