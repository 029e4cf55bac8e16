"""An HTML page in one file, which loads nothing and prints well."""

from collections.abc import Iterable
from html import escape

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1b2733; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
h1, h2, h3 { font-family: Georgia, serif; break-after: avoid }
h2 { margin-top: 2.5rem; border-bottom: 2px solid #14283c }
table { border-collapse: collapse; width: 100%; margin: 1rem 0 2rem; font-size: .9rem }
caption { text-align: left; font-weight: 600; font-size: 1.1rem; padding-bottom: .5rem; break-after: avoid }
th, td { text-align: left; padding: .3rem .5rem; border-bottom: 1px solid #d9dde2; vertical-align: top }
tr, svg, blockquote { break-inside: avoid }
svg { display: block; max-width: 100%; height: auto; margin: 1rem 0 }
blockquote { margin: .5rem 0; padding: .2rem .8rem; border-left: 3px solid #d9dde2 }
ins { background: #ffe9a8 }
.number { text-align: right; font-variant-numeric: tabular-nums }
td.number { white-space: nowrap }
.even { table-layout: fixed; overflow-wrap: anywhere; font-size: .75rem }
.even :is(th, td) { padding-inline: .2rem }
.even thead th:first-child { width: 20% }
.even td.number { white-space: normal }
@media screen and (max-width: 50rem) { table { display: block; overflow-x: auto } }
.small, .label, .tag { color: #566270; font-size: .85em }
.label, .tag { padding: 0 .3em; border: 1px solid #d9dde2; border-radius: .3em; white-space: nowrap }
@page { margin: 18mm }
@media print { body { max-width: none; margin: 0; font-size: 10.5pt } }
"""


def document(title: str, body: str, language: str = "en") -> str:
    """Return a whole page. The title is escaped, and the body must already be HTML."""
    return (
        f'<!doctype html>\n<html lang="{escape(language)}">\n<meta charset="utf-8">\n'
        f'<meta name="viewport" content="width=device-width">\n<title>{escape(title)}</title>\n'
        f"<style>{_STYLE}</style>\n<h1>{escape(title)}</h1>\n{body}</html>\n"
    )


def listing(lines: Iterable[str]) -> str:
    items = "".join(f"<li>{escape(line)}</li>\n" for line in lines)
    return f"<ul>\n{items}</ul>\n" if items else ""
