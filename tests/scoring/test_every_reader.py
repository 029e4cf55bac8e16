"""What holds for all readers alike."""

import re
import unicodedata

import pytest

from scoring.notes import Notes, UnusableInputError, catch_problems
from tests.support.fuzzing import fuzz_reader
from tests.support.readers import READERS, workbook_parts, zipped

TEXT_READERS = [name for name, each in READERS.items() if name != "masks" and not each.sample().startswith(b"PK")]
SHEETS = ["term table", "derived sheet", "labels", "numbers"]
XML = ["TBX", "HAREM XML", "HAREM gold"]
ITEM_FILES = ["INIT", "DERIVE", "RESULT"]
TITLE = "Résultats du lundi\n\n"
SAME = None


def saved(encoding, line_end="\n"):
    return lambda text: text.replace("\n", line_end).encode(encoding)


def first_line(change):
    return lambda text: re.sub("^.*", lambda found: change(found[0]), text)


def dated(written):
    return lambda text: text.replace("01/04/2001", written)


def quoted(text):
    return re.sub("[^,\t\n]+", r'"\g<0>"', text)


# A way of saving a file, the readers that it concerns, and the words of their refusal unless the result is the same.
SAVINGS = {
    "Notepad": (saved("utf-8-sig", "\r\n"), TEXT_READERS, SAME),
    "Excel’s Unicode text": (saved("utf-16", "\r\n"), TEXT_READERS, SAME),
    "UTF-16 with no mark": (saved("utf-16-be"), TEXT_READERS, SAME),
    "Windows-1252": (saved("cp1252", "\r\n"), TEXT_READERS, SAME),
    "old Mac line ends": (saved("utf-8", "\r"), TEXT_READERS, SAME),
    "zipped": (lambda text: zipped({"a/a.txt": text, "__MACOSX/._a": ""}), TEXT_READERS, SAME),
    "no last line end": (str.rstrip, TEXT_READERS, SAME),
    "empty lines at the end": (lambda text: f"{text}\n \n\n", TEXT_READERS, SAME),
    "empty lines at the start": (lambda text: f"\n\n{text}", TEXT_READERS, SAME),
    "a blank line before the declaration": (lambda text: f'\n<?xml version="1.0"?>\n{text}', XML[1:], SAME),
    "double spacing": (
        lambda text: text.replace("\n", "\n\n"),
        sorted({*TEXT_READERS} - {"CoNLL", "tagged columns"}),
        SAME,
    ),
    "spaces at line ends": (lambda text: text.replace("\n", "  \n"), TEXT_READERS, SAME),
    "accents apart": (lambda text: unicodedata.normalize("NFD", text), ["term list", "TermoStat", "CoNLL", *XML], SAME),
    "semicolons, decimal commas": (lambda text: text.replace(",", ";").replace(".", ","), SHEETS, SAME),
    "tabs": (lambda text: text.replace(",", "\t"), SHEETS, SAME),
    "quoted cells": (quoted, [*SHEETS, "TermoStat", "annotations", "classes"], SAME),
    "empty rows": (lambda text: text.replace("\n", "\n,,\n"), SHEETS, SAME),
    "empty columns": (lambda text: text.replace("\n", f"{',' * 200}\n"), SHEETS, SAME),
    "commas for tabs": (lambda text: text.replace("\t", ","), ["classes"], "one tab"),
    "headings in capitals": (first_line(str.upper), [*SHEETS, "TermoStat"], SAME),
    "lower case": (str.lower, ["taxonomy"], SAME),
    "tags in lower case": (lambda text: text.replace("EM", "em"), XML[1:], "in capitals"),
    "keys in lower case": (lambda text: re.sub("[A-Z ]+ :", lambda key: key[0].lower(), text), ITEM_FILES, SAME),
    "a title above a table": (lambda text: TITLE + text, [*SHEETS, "TermoStat"], SAME),
    "a title above a header": (lambda text: TITLE + text, ITEM_FILES, "outside any item"),
    "a title above HAREM": (lambda text: TITLE + text, XML[1:], "Remove what stands above it"),
    "a title above spans": (lambda text: TITLE + text, ["spans"], "not XML, nor JSON"),
    "a title above CoNLL": (lambda text: TITLE + text, ["CoNLL"], "before the first line"),
    "a title above TBX": (lambda text: TITLE + text, ["TBX"], "Remove what stands above it"),
    "ISO date": (dated("2001-04-01"), ["DERIVE"], SAME),
    "short date": (dated("1.4.01"), ["DERIVE"], SAME),
    "date in words": (dated("1er avril 2001"), ["DERIVE"], "Write the day first"),
    "American date": (dated("04/25/2001"), ["DERIVE"], "Write the day first"),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_file_as_people_save_it_gives_the_same_result_or_its_cause(saving):
    change, names, cause = SAVINGS[saving]
    for name in names:
        reader = READERS[name]
        changed = change(reader.sample().decode())
        data = changed if isinstance(changed, bytes) else changed.encode()
        if cause is SAME:
            assert reader.read(data) == reader.read(reader.sample()), name
        else:
            with pytest.raises(UnusableInputError, match=cause):
                reader.read(data)


@pytest.mark.parametrize("name", sorted({*TEXT_READERS} - {"taxonomy"}))
def test_file_in_another_code_page_is_not_misread_in_silence(name):
    reader, notes = READERS[name], Notes()
    with catch_problems(problems := []):
        reader.read(reader.sample().decode().encode("mac-roman"), notes)
    assert {"bad-encoding", "guessed-encoding"} & {note.code for note in problems or notes.warnings}


def test_row_of_totals_is_not_counted_in_silence():
    reader, notes = READERS["term table"], Notes()
    reader.read(reader.sample() + b"Total,18\n", notes)
    assert [(each.code, each.line) for each in notes.warnings if each.line] == [("doubtful-term", 8)]


@pytest.mark.parametrize("cover", ["Read me", "Comment"])
@pytest.mark.parametrize("reader", ["review workbook", "term workbook"])
def test_refused_workbook_names_the_sheet_that_was_not_read(reader, cover):
    notes_first = zipped(workbook_parts('<row><c t="s"><v>0</v></c></row>', [cover], sheets=2))
    with pytest.raises(UnusableInputError, match="Only the first sheet is read, so “S1”"):
        READERS[reader].read(notes_first)


@pytest.mark.parametrize("name", READERS)
def test_mutated_file_is_read_or_refused(name):
    assert 0 < fuzz_reader(name, range(40)) < 40
