"""This module recognises a run's layout, reads the run, and applies its threshold."""

from scoring.formats.text import DETECT, check_line_lengths
from scoring.kinds.options import ENCODING, Options
from scoring.notes import Notes, refusal, translatable
from scoring.sources import Source
from scoring.terms.declaration import BEST_SCORE, CLEAN, DECORATION, LAYOUT, LIST, TABLE_OPTIONS, TBX, THRESHOLD
from scoring.terms.reading.checks import MARKUP
from scoring.terms.reading.columns import Columns, choose_columns
from scoring.terms.reading.content import Content, read_content
from scoring.terms.reading.lists import read_list
from scoring.terms.reading.tables import read_table
from scoring.terms.reading.tbx import read_tbx
from scoring.terms.runs import Run

MOST_CANDIDATES = 1_100_000


def read_candidates(source: Source, options: Options, notes: Notes) -> Run:
    content = read_content(source, notes, str(options[ENCODING.name]))
    layout = options[LAYOUT.name]
    if layout == TBX or (layout == DETECT and _starts_with_a_tag(content)):
        run = read_tbx(content, notes)
        _warn_of_unused_options(options, source.name, notes)
        no_scores = translatable("TBX has no specificity, so a threshold cannot apply. Export the TSV file instead.")
    elif columns := _columns_within_limits(content, options, notes):
        run = read_table(content, columns, options, notes)
        no_scores = translatable("This table has no column of scores, so a threshold cannot apply. Name that column.")
    else:
        run = Run(list(read_list(content, notes, clean=options[DECORATION.name] == CLEAN).terms.values()))
        _warn_of_unused_options(options, source.name, notes)
        no_scores = translatable(
            "A plain list has no scores, so a threshold cannot apply. "
            "Give no threshold or, if this is a table, name its columns of forms and of scores."
        )

    if (threshold := options[THRESHOLD.name]) is None:
        return run
    if run.scores is None:
        raise refusal("no-scores", no_scores, source.name)
    return _with_threshold(run.at(float(str(threshold).replace(",", "."))), run.scores[0], source.name, notes)


def _columns_within_limits(content: Content, options: Options, notes: Notes) -> Columns | None:
    """Check the file's limits, then return its columns, or None for a plain list."""
    check_line_lengths(content.lines, content.file)
    if len(content.lines) > MOST_CANDIDATES and content.size()[0] > MOST_CANDIDATES:
        template = translatable("The file has more than the limit of %(limit)s candidates. Keep the best.")
        raise refusal("limit", template, content.file, limit=MOST_CANDIDATES)
    return None if options[LAYOUT.name] == LIST else choose_columns(content, options, notes)


def _starts_with_a_tag(content: Content) -> bool:
    return bool(MARKUP.match(next(filter(None, map(str.strip, content.lines)), "")))


def _warn_of_unused_options(options: Options, file: str, notes: Notes) -> None:
    if any(options[option.name] not in (option.default, "") for option in (*TABLE_OPTIONS, BEST_SCORE)):
        template = translatable("This file was not read as a table, so the columns and separators named do not apply.")
        notes.warn("unused-options", template, file)


def _with_threshold(run: Run, best: float, file: str, notes: Notes) -> Run:
    threshold = f"{run.threshold:.15g}"
    template = translatable("Lines with a score of at least %(threshold)s: %(kept)s of %(count)s.")
    if run.sign < 0:
        template = translatable("Lines with a score of at most %(threshold)s: %(kept)s of %(count)s.")
    notes.fact("threshold", template, file, threshold=threshold, kept=run.kept, count=len(run.lines))
    if not run.kept:
        template = translatable("No line reaches the threshold of %(threshold)s. The best score is %(best)s.")
        notes.warn("nothing-kept", template, file, threshold=threshold, best=f"{best:.15g}")
    return run
