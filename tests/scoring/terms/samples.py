"""Small files, and the shortest way from them to a reference, a run and their figures."""

import pytest

from scoring.notes import Notes, UnusableInputError
from scoring.sources import Source
from scoring.terms import KIND

HEADINGS = ("Candidat de regroupement", "Fréquence", "Spécificité", "Variantes orthographiques", "Matrice")


def termostat(*lines, headings=HEADINGS):
    """Each line is its score, then its forms."""
    rows = [("lemme", "3", str(score), "___".join(forms), "Nom") for score, *forms in lines]
    return "\n".join(map("\t".join, [headings, *rows]))


def tbx(*entries):
    terms = ("".join(f"<tig><term>{form}</term></tig>" for form in forms) for forms in entries)
    body = "\n".join(f'<termEntry><langSet xml:lang="fr">{each}</langSet></termEntry>' for each in terms)
    return f'<?xml version="1.0"?>\n<martif type="TBX"><text><body>\n{body}\n</body></text></martif>'


def source(content, name="run.txt"):
    """From bytes, a text or a list of lines."""
    text = content if isinstance(content, str | bytes) else "\n".join(content)
    return Source(name, text if isinstance(text, bytes) else text.encode())


def run_of(content, notes=None, **options):
    return KIND.read_run(source(content), options, notes or Notes())


def reference_of(*lists, notes=None, **options):
    """Its annotators are A, B, C and so on."""
    files = [source(terms, f"{chr(ord('A') + index)}.txt") for index, terms in enumerate(lists)]
    return KIND.read_reference({"gold": files}, options, notes or Notes())


def scores(reference, run, view="reference"):
    return KIND.score(reference, run, KIND.views(reference), {})[view]


def refusal(read, *arguments, **options):
    with pytest.raises(UnusableInputError) as caught:
        read(*arguments, **options)
    return caught.value.problems


def places(notes):
    return [(note.code, note.line) for note in notes]
