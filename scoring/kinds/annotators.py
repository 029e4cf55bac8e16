"""Who an annotator's file belongs to, which its name says."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from scoring.sources import Source

# Browsers and file managers add these to the name of a second copy.
_COPY_MARKS = r"^(?:copy of|copie de|cópia de) |(?: ?\(\d+\)|[-_ ]{1,3}(?:copy|copie|cópia)(?: \d+)?)+$"


def annotator_names(sources: Sequence[Source]) -> list[str]:
    """Name each list after its file's stem. If two files share a stem, the second becomes “AB (2)”."""
    names: list[str] = []
    for source in sources:
        name = stem = PurePath(source.name).stem
        number = 1
        while name in names:
            number += 1
            name = f"{stem} ({number})"
        names.append(name)
    return names


def annotator_keys(sources: Sequence[Source]) -> list[tuple[str, str]]:
    """Return keys that are equal for one annotator's files, such as AB.txt, ab.txt and “AB (1).txt”.

    Files of the very same stem in different folders are told apart, since each annotator may have a folder.
    """
    paths = [PurePath(source.name) for source in sources]
    folder_counts = Counter(stem for stem, _ in {(path.stem, path.parent) for path in paths})
    return [(initials_of(path.name), str(path.parent) if folder_counts[path.stem] > 1 else "") for path in paths]


def initials_of(file_name: str) -> str:
    stem = unicodedata.normalize("NFC", PurePath(file_name).stem).strip()
    return re.sub(_COPY_MARKS, "", stem, flags=re.IGNORECASE).upper()
