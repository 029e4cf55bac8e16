"""A table in LaTeX that compiles under any engine, whatever characters people supplied."""

import re
import unicodedata

_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        **{character: f"{{{character}}}" for character in "[]*"},  # after \\ they would be read as its arguments
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
        **dict.fromkeys("\u2009\u202f", r"\,"),  # French puts these thin spaces before its punctuation
        "−": r"\ensuremath{-}",
        "≤": r"\ensuremath{\leq}",
        "≥": r"\ensuremath{\geq}",
    }
)
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_ACCENT_COMMANDS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)
_SIGNS_BY_NAME = {"APOSTROPHE|PRIME|TURNED COMMA|SINGLE.*QUOTATION": "'", "HYPHEN|DASH": "-"}


def latex_table(caption: str, alignment: str, cells: list[list[str]]) -> str:
    """Return a floating table. The first row of `cells` holds the headings."""
    header, *rows = (" & ".join(map(_escaped, row)) + r" \\" for row in cells)
    caption = _escaped(caption)
    lines = [
        r"% Needs \usepackage{booktabs,adjustbox} and, with pdfLaTeX, \usepackage[T1]{fontenc}.",
        "% Other scripts than the Latin one need LuaLaTeX or XeLaTeX, and a font that has them.",
        r"\begin{table}",
        *_fallbacks("".join([header, *rows, caption])),
        # A list of tables prints the caption before the table is read.
        *(rf"\addtocontents{{lot}}{{\detokenize{{{line}}}}}" for line in _fallbacks(caption)),
        r"\centering\small",
        r"\begin{adjustbox}{max width=\linewidth}",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        header,
        r"\midrule",
        *rows,
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{adjustbox}",
        rf"\caption{{{caption}}}",
        r"\end{table}",
    ]
    return "\n".join([*lines, ""])


def _escaped(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", unicodedata.normalize("NFC", text).translate(_ESCAPES))


def _fallbacks(text: str) -> list[str]:
    """Give each rare character a stand-in, which only a pdfLaTeX that would stop at it uses.

    pdfLaTeX knows a character if its command “u8:…” exists, and it knows all those of Windows-1252.
    """
    rare = sorted(character for character in set(text) if not character.encode("cp1252", errors="ignore"))
    commands = {character: rf"u8:\detokenize{{{character}}}\endcsname" for character in rare}
    return [
        rf"\ifcsname {command}\else\expandafter\gdef\csname {command}{{{_stand_in(character)}}}\fi"
        for character, command in commands.items()
    ]


def _stand_in(character: str) -> str:
    """Return the character built from a plain letter and accents, or a sign like it, or else its code point."""
    decomposed = unicodedata.normalize("NFKD", character)
    plain = "".join(each for each in decomposed if unicodedata.category(each) not in ("Mn", "Me", "Cf"))
    if plain.isascii():
        built = _escaped(plain)
        for command in filter(None, map(_ACCENT_COMMANDS.get, decomposed if plain.isalpha() else "")):
            built = rf"\{command}{{{built}}}"
        return built
    name = unicodedata.name(character, "")
    signs = (sign * len(plain) for pattern, sign in _SIGNS_BY_NAME.items() if re.search(rf"\b(?:{pattern})\b", name))
    return next(signs, f"{{[}}U+{ord(character):04X}{{]}}")
