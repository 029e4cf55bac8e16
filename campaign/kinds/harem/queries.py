"""The error analysis of a run in one of HAREM's tracks. It is worked out from the stored files when someone asks."""

from functools import lru_cache
from typing import TypeVar

from campaign.models import Evaluation
from scoring.harem import KIND, rerelem, tempo
from scoring.harem.aligner import Alignment, align
from scoring.harem.analysis import Analysis
from scoring.harem.declaration import CONF, GOLD
from scoring.harem.kind import Reference
from scoring.harem.rerelem import analysis as of_relations
from scoring.harem.rerelem.kind import scored_types
from scoring.harem.tempo import analysis as of_times
from scoring.harem.tempo.evaluation import extend
from scoring.harem.tempo.kind import attribute_names
from scoring.kinds.contract import Kind, View
from scoring.notes import Notes

ReferenceT = TypeVar("ReferenceT")
RunT = TypeVar("RunT")


def analysis(evaluation: Evaluation, view: View) -> Analysis:
    return _analysis(evaluation, evaluation.submission.file.name, view)


def relations(evaluation: Evaluation, view: View) -> list[of_relations.DocumentRelations]:
    return _relations(evaluation, evaluation.submission.file.name, view)


def times(evaluation: Evaluation, view: View) -> list[of_times.DocumentTimes]:
    return _times(evaluation, evaluation.submission.file.name, view)


# An evaluation never changes, so it is cached. The cache key includes the file's name, because ids can be reused.
@lru_cache(maxsize=4)
def _analysis(evaluation: Evaluation, stored_name: str, view: View) -> Analysis:
    reference, alignments = _aligned(evaluation, stored_name)
    return Analysis.of(alignments, reference.evaluator(view, evaluation.options))


@lru_cache(maxsize=4)
def _aligned(evaluation: Evaluation, stored_name: str) -> tuple[Reference, list[Alignment]]:
    reference, run = _read(KIND, evaluation)
    return reference, align(reference.gold, run)


@lru_cache(maxsize=2)
def _relations(evaluation: Evaluation, stored_name: str, view: View) -> list[of_relations.DocumentRelations]:
    (reference, run), options = _read(rerelem.KIND, evaluation), evaluation.options
    evaluator, types = reference.evaluator(view, options), scored_types(options)
    return [of_relations.analyse(each, evaluator, types) for each in reference.compare(run, view, options)]


@lru_cache(maxsize=2)
def _times(evaluation: Evaluation, stored_name: str, view: View) -> list[of_times.DocumentTimes]:
    (reference, run), options = _read(tempo.KIND, evaluation), evaluation.options
    evaluator = reference.evaluator(view, options)
    extended = extend(align(reference.gold, run), run, evaluator, attribute_names(options))
    return [of_times.analyse(each, evaluator) for each in extended.values()]


def _read(kind: Kind[ReferenceT, RunT], evaluation: Evaluation) -> tuple[ReferenceT, RunT]:
    reference = kind.stored_reference(evaluation.board.sources_by_role([GOLD, CONF]), evaluation.options)
    return reference, kind.read_run(evaluation.submission.as_source(), evaluation.options, Notes())
