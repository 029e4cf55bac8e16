"""A run's counts in each of the gold's documents."""

import numpy as np

from scoring.harem.aligner import Alignment
from scoring.harem.evaluation import Evaluator
from scoring.significance.items import Items


def by_document(evaluator: Evaluator, alignments: list[Alignment]) -> dict[str, Items]:
    """Return each document's counts. One that the rules skip keeps a row of zeros, so that runs can be paired."""
    rows: dict[str, list[tuple[float, ...]]] = {}
    for alignment in alignments:
        for mode, sums in evaluator.tally(evaluator.judge([alignment]))._asdict().items():
            identified = (sums.correct, sums.correct + sums.spurious, sums.correct, sums.gold)
            classified = (sums.score, sums.system_max, sums.score, sums.gold_max)
            rows.setdefault(f"{mode}.identification.f", []).append(identified)
            rows.setdefault(f"{mode}.classification.f", []).append(classified)
    return {key: Items(np.array(counts, dtype=float)) for key, counts in rows.items()}
