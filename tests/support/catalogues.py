"""`make translations`: bring the catalogues up to date with the source, and compile them. It needs no gettext."""

import ast
import io

from babel.messages import Catalog, extract, mofile, pofile
from django.utils.translation.template import templatize

from tests.support.needs import ROOT

LOCALE = ROOT / "campaign/locale"
LANGUAGES = ("fr", "pt")
_KEYWORDS = {
    **dict.fromkeys(["_", "gettext", "gettext_lazy", "gettext_noop", "translatable"]),
    **dict.fromkeys(["ngettext", "ngettext_lazy"], (1, 2)),
    **dict.fromkeys(["pgettext", "pgettext_lazy"], ((1, "c"), 2)),
    "npgettext": ((1, "c"), 2, 3),
}


def texts_of_the_source():
    catalogue = Catalog()
    for path, code in _sources():
        for _, text, _, context in extract.extract("python", io.BytesIO(code.encode()), _KEYWORDS):
            catalogue.add(text, locations=[(path.relative_to(ROOT).as_posix(), None)], context=context)
    return catalogue


def path_of(language, extension):
    return LOCALE / language / f"LC_MESSAGES/django.{extension}"


def read(language):
    with path_of(language, "po").open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def untranslated(catalogue):
    return [text.id for text in catalogue if text.id and (text.fuzzy or not (text.string and all(text.string)))]


def compiled(catalogue):
    output = io.BytesIO()
    mofile.write_mo(output, catalogue)
    return output.getvalue()


def _sources():
    for package in ("campaign", "joute", "scoring"):
        for path in sorted((ROOT / package).rglob("*.py")):
            if "migrations" not in path.parts:
                yield path, _with_f_strings_opened(path.read_text())
    for path in sorted((ROOT / "templates").rglob("*.*")):
        # Django leaves only the calls and filler, whose indentation is not Python's.
        yield path, "\n".join(map(str.strip, templatize(path.read_text()).splitlines()))


def _with_f_strings_opened(code):
    """Before Python 3.12, Babel sees no call inside an f-string."""
    parts = (node.value for node in ast.walk(ast.parse(code)) if isinstance(node, ast.FormattedValue))
    return "\n".join([code, *map(ast.unparse, parts)])


if __name__ == "__main__":
    texts = texts_of_the_source()
    for each in LANGUAGES:
        updated = read(each)
        updated.update(texts, no_fuzzy_matching=True, update_creation_date=False)
        with path_of(each, "po").open("wb") as output:
            pofile.write_po(output, updated, width=None, ignore_obsolete=True, include_lineno=False)
        path_of(each, "mo").write_bytes(compiled(read(each)))
        print(f"{each}: {len(untranslated(updated))} of {len(updated)} texts lack a translation")
