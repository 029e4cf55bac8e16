"""A HAREM run's error analysis. It is worked out from the stored files when someone asks."""

from functools import lru_cache

from campaign.models import Evaluation
from scoring.harem import KIND
from scoring.harem.aligner import Alignment, align
from scoring.harem.analysis import Analysis
from scoring.harem.declaration import CONF, GOLD
from scoring.harem.kind import Reference
from scoring.kinds.contract import View
from scoring.notes import Notes


def analysis(evaluation: Evaluation, view: View) -> Analysis:
    return _analysis(evaluation, evaluation.submission.file.name, view)


# An evaluation never changes, so it is cached. The cache key includes the file's name, because ids can be reused.
@lru_cache(maxsize=4)
def _analysis(evaluation: Evaluation, stored_name: str, view: View) -> Analysis:
    reference, alignments = _aligned(evaluation, stored_name)
    return Analysis.of(alignments, reference.evaluator(view, evaluation.options))


@lru_cache(maxsize=4)
def _aligned(evaluation: Evaluation, stored_name: str) -> tuple[Reference, list[Alignment]]:
    options = evaluation.options
    reference = KIND.stored_reference(evaluation.board.sources_by_role([GOLD, CONF]), options)
    return reference, align(reference.gold, KIND.read_run(evaluation.submission.as_source(), options, Notes()))
