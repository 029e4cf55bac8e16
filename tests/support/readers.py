"""Every reader of scoring/, with a valid sample of any size, and the way from a file to its figures."""

import io
import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from scoring import harem, terms
from scoring.challenge.classes import read_classes
from scoring.challenge.contents import Expected, Purpose
from scoring.challenge.report import as_data
from scoring.challenge.study import study
from scoring.challenge.uploads import read_upload
from scoring.items import labels, numbers, sets
from scoring.notes import Notes
from scoring.sources import Source
from tests.scoring.terms.samples import tbx, termostat
from tests.support.harem import collection
from tests.support.item_files import header

WORDS = ["gelée royale", "ruche", "couvain operculé", "nid d'abeille", "cire gaufrée", "enfumoir"]
SENTENCE = "Em [São João/LOCAL HUMANO] vive [Inês/PESSOA] com o avô"
TOKENS = "Em\tO\nSão\tB-LOCAL/HUMANO\nJoão\tI-LOCAL/HUMANO\nvive\tO\nInês\tB-PESSOA\ncom\tO\no\tO\navô\tO\n"
GOLD = "Em <ALT>[São João/LOCAL HUMANO]|São [João/PESSOA]</ALT> vive [Inês/PESSOA|LOCAL] <OMITIDO>com o avô</OMITIDO>"
_SPREADSHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"


class Reader(NamedTuple):
    file_name: str
    write: Callable[[int], str | bytes]
    """A valid file of that many items."""
    result: Callable[[Source, Notes], object]
    """Equal for two files that mean the same."""

    def sample(self, size=6):
        content = self.write(size)
        return content if isinstance(content, bytes) else content.encode()

    def read(self, data, notes=None):
        return self.result(Source(self.file_name, data), notes or Notes())


def zipped(members):
    output = io.BytesIO()
    with ZipFile(output, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def unzipped(data):
    with ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def workbook_parts(sheet_data, texts=(), sheets=1):
    """The least that is a workbook. Its texts are shared, as Excel's are."""
    listed = "".join(f'<sheet name="S{number}" sheetId="{number + 1}" r:id="a"/>' for number in range(sheets))
    return {
        "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">'
        f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
        f'<Override PartName="/xl/texts.xml" ContentType="{_TYPE}.sharedStrings+xml"/></Types>',
        "xl/workbook.xml": f'<workbook xmlns="{_SPREADSHEET}" xmlns:r="{_RELATIONSHIPS}">'
        f"<sheets>{listed}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{_PACKAGE}/relationships">'
        f'<Relationship Id="a" Type="{_RELATIONSHIPS}/worksheet" Target="sheet.xml"/></Relationships>',
        "xl/texts.xml": f'<sst xmlns="{_SPREADSHEET}">{"".join(f"<si><t>{each}</t></si>" for each in texts)}</sst>',
        "xl/sheet.xml": f'<worksheet xmlns="{_SPREADSHEET}"><sheetData>{sheet_data}</sheetData></worksheet>',
    }


def workbook(rows):
    texts = {}

    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="s"><v>{texts.setdefault(value, len(texts))}</v></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    written = (
        f'<row r="{line}">{"".join(cell(f"{chr(65 + at)}{line}", value) for at, value in enumerate(row))}</row>'
        for line, row in enumerate(rows, 1)
    )
    return zipped(workbook_parts("".join(written), texts))


def _lines(lines):
    return "".join(f"{line}\n" for line in lines)


def _separated(rows, separator=","):
    return _lines(separator.join(map(str, row)) for row in rows)


def _json_lines(records):
    return _lines(json.dumps(record, ensure_ascii=False) for record in records)


def _terms(size):
    return [f"{WORDS[number % len(WORDS)]} {number // len(WORDS) or ''}".strip() for number in range(size)]


def _term_rows(size):
    return [("term", "score"), *((term, number + 0.5) for number, term in enumerate(_terms(size)))]


def _scored(kind, files, run, notes, **given):
    options = kind.values(given)
    reference, run = kind.read_reference(files, options, notes), kind.read_run(run, options, notes)
    kind.check_alone(reference, run, options, notes)
    kind.check_in_campaign(reference, run, options, notes)
    return kind.score(reference, run, kind.views(reference), options)


def _term_run(source, notes, **options):
    return _scored(terms.KIND, {"gold": [Source("gold.txt", _lines(WORDS[:4]).encode())]}, source, notes, **options)


def _annotations(source, notes):
    return _scored(terms.KIND, {"gold": [source]}, Source("run.txt", _lines(WORDS[:4]).encode()), notes, labels="core")


def _documents(text, size=2):
    return collection({f"d{number}": f"<P>{text}</P>" for number in range(size)})


def _harem_run(source, notes):
    return _scored(harem.KIND, {"gold": [_documents(GOLD)]}, source, notes)


def _harem_gold(source, notes):
    return _scored(harem.KIND, {"gold": [source]}, _documents(SENTENCE), notes)


def _taxonomy(source, notes):
    return _scored(harem.KIND, {"gold": [_documents(GOLD)], "conf": [source]}, _documents(SENTENCE), notes)


def _masks(source, notes):
    """They are typed in a form or on the command line, so they come as text."""
    scenario = source.data.decode(errors="replace")
    return _scored(harem.KIND, {"gold": [_documents(GOLD)]}, _documents(SENTENCE), notes, scenario=scenario)


def _spans(size):
    spans = [{"start": 3, "end": 11, "label": "LOCAL/HUMANO"}, {"start": 17, "end": 21, "label": "PESSOA"}]
    text = "Em São João vive Inês com o avô"
    return _json_lines({"id": f"d{number}", "text": text, "spans": spans} for number in range(size))


def _item_file(kind, size):
    def item(number, text):
        tag = number if kind == "INIT" else f"{number // 3 + 1}.{number}"
        labels = "" if kind == "INIT" else ["[ÉLISION] ", "[INCISE + ÉLISION] "][number % 2]
        verdict = ["<RES=1>", "<RES=0 ERR=omis>", "<RES=0 ERR=[partiel]>"][number % 3] if kind == "RESULT" else ""
        return f"<{tag}> {text} {labels}{verdict}</{tag}>"

    return header(kind) + _lines(item(number, text) for number, text in enumerate(_terms(size), 1))


def _upload(purpose, source, notes):
    contents = read_upload([source], Expected(purpose))
    notes.take(contents.notes)
    records = [*contents.initials(), *contents.derived(), *contents.decisions, *contents.judgements()]
    return [file.header for file in contents.files], [replace(each, file="", line=None) for each in records]


def _analysis(source, notes):
    made = study(read_upload([source], Expected()), {}, is_lenient=False)
    notes.take(made.notes)
    return {name: value for name, value in as_data(made).items() if name not in ("reading", "warnings")}


def _derived_rows(size):
    return [("initial", "text", "labels"), *((1, text, "ÉLISION + INCISE") for text in _terms(size))]


def _review_rows(size):
    rows = ((f"RIV/1.{number}", 1, "reject", "domain", text) for number, text in enumerate(_terms(size)))
    return [("id", "revision", "decision", "reason", "comment"), *rows]


def _verdicts(size):
    return _json_lines({"id": f"RIV/1.{at}", "verdict": "wrong", "note": text} for at, text in enumerate(_terms(size)))


def _item_rows(heading, value_of, size):
    return [("id", heading), *((f"é{at}", value_of(at)) for at in range(size))]


def _items(kind, source, notes):
    """The file is scored against itself and then listed, so that any size can be read."""
    gold = kind.read_reference({"gold": [source]}, kind.values({}), notes)
    scorer = kind.scorer(gold, kind.read_run(source, kind.values({}), notes), kind.values({}))
    return scorer.metrics(), gold.file.item_ids, [scorer.answers(item) for item in range(len(gold.file))]


_label_rows = partial(_item_rows, "label", lambda at: WORDS[at % 3])
_set_rows = partial(_item_rows, "labels", lambda at: WORDS[: at % 3])
_number_rows = partial(_item_rows, "score", lambda at: at + 0.5)

READERS = {
    "labels": Reader("a.csv", lambda size: _separated(_label_rows(size)), partial(_items, labels.KIND)),
    "sets": Reader(
        "a.jsonl",
        lambda size: _json_lines({"id": name, "labels": members} for name, members in _set_rows(size)[1:]),
        partial(_items, sets.KIND),
    ),
    "numbers": Reader("a.csv", lambda size: _separated(_number_rows(size)), partial(_items, numbers.KIND)),
    "term list": Reader("run.txt", lambda size: _lines(_terms(size)), _term_run),
    "zipped term list": Reader("run.zip", lambda size: zipped({"a/run.txt": _lines(_terms(size))}), _term_run),
    "TermoStat": Reader(
        "run.tsv",
        lambda size: termostat(*((score, term, f"{term}s") for term, score in _term_rows(size)[1:])),
        partial(_term_run, threshold=2),
    ),
    "term table": Reader("run.csv", lambda size: _separated(_term_rows(size)), partial(_term_run, threshold=2)),
    "term workbook": Reader("run.xlsx", lambda size: workbook(_term_rows(size)), partial(_term_run, threshold=2)),
    "TBX": Reader("run.xml", lambda size: tbx(*((term, f"{term}s") for term in _terms(size))), _term_run),
    "annotations": Reader(
        "AB.tsv",
        lambda size: _lines(f"{term}\t{['core', 'other'][at % 2]}" for at, term in enumerate(_terms(size))),
        _annotations,
    ),
    "HAREM XML": Reader("run.xml", lambda size: _documents(SENTENCE, size).data, _harem_run),
    "HAREM gold": Reader("gold.xml", lambda size: _documents(GOLD, size).data, _harem_gold),
    "CoNLL": Reader("run.txt", lambda size: _lines(f"-DOCSTART- d{at}\n\n{TOKENS}" for at in range(size)), _harem_run),
    "spans": Reader("run.jsonl", _spans, _harem_run),
    "taxonomy": Reader(
        "harem.txt",
        lambda size: "C:PESSOA\nC:LOCAL\nT:HUMANO\nS:PAÍS\n" + _lines(f"T:TIPO{at}" for at in range(size)),
        _taxonomy,
    ),
    "masks": Reader("masks.txt", lambda size: _lines(["Lugares = LOCAL(FISICO{*};HUMANO):PESSOA"] * size), _masks),
    "INIT": Reader("init.txt", partial(_item_file, "INIT"), partial(_upload, Purpose.INITIALS)),
    "DERIVE": Reader("derive.txt", partial(_item_file, "DERIVE"), partial(_upload, Purpose.DERIVED)),
    "RESULT": Reader("result.txt", partial(_item_file, "RESULT"), _analysis),
    "zipped campaign": Reader(
        "past.zip",
        lambda size: zipped({f"{kind}.txt": _item_file(kind, size) for kind in ("INIT", "DERIVE", "RESULT")}),
        partial(_upload, Purpose.PAST),
    ),
    "utterances": Reader("initials.txt", lambda size: _lines(_terms(size)), partial(_upload, Purpose.INITIALS)),
    "derived sheet": Reader("a.csv", lambda size: _separated(_derived_rows(size)), partial(_upload, Purpose.DERIVED)),
    "review workbook": Reader("a.xlsx", lambda size: workbook(_review_rows(size)), partial(_upload, Purpose.REVIEWS)),
    "verdicts": Reader("a.jsonl", _verdicts, partial(_upload, Purpose.RESULTS)),
    "outputs": Reader(
        "outputs.txt",
        lambda size: _lines(f"RIV/1.{at}\t{text}" for at, text in enumerate(_terms(size))),
        partial(_upload, Purpose.RESULTS),
    ),
    "classes": Reader("classes.tsv", lambda size: _lines(f"{term}\tMatériel" for term in _terms(size)), read_classes),
}
