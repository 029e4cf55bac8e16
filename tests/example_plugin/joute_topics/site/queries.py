from collections import Counter

from scoring.notes import Notes


def confusions(run):
    kind, options = run.track.kind, run.evaluation.options
    reference = kind.stored_reference(run.evaluation.board.sources_by_role(), options)
    pairs = zip(reference, kind.read_run(run.as_source(), options, Notes()), strict=True)
    return dict(Counter(f"{expected} as {given}" for expected, given in pairs if expected != given))
