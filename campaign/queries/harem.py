"""A HAREM run's error analysis. It is worked out from the stored files when someone asks."""

from functools import lru_cache

from campaign.models import Evaluation
from scoring.contract import View
from scoring.harem import KIND
from scoring.harem.aligner import align
from scoring.harem.analysis import Analysis
from scoring.harem.declaration import CONF, GOLD
from scoring.notes import Notes


def analysis(evaluation: Evaluation, view: View) -> Analysis:
    return _analysis(evaluation, evaluation.submission.file.name, view)


@lru_cache(maxsize=2)
def _analysis(evaluation: Evaluation, stored_name: str, view: View) -> Analysis:
    """An evaluation never changes, and its reader goes from page to page. The name guards against a reused key."""
    options = evaluation.options
    reference = KIND.stored_reference(evaluation.board.sources_by_role([GOLD, CONF]), options)
    run = KIND.read_run(evaluation.submission.as_source(), options, Notes())
    return Analysis.of(align(reference.gold, run), reference.evaluator(view, options))
