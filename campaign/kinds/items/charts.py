"""The confusion matrix and the plot of an error analysis, as their templates take them."""

from collections import Counter
from typing import Any
from urllib.parse import urlencode

from scoring.significance.items import Array

MOST_CLASSES_SHOWN = 25
_SHADES = 4
_STEPS, _STEP = 100, 4
"""The plot has this many places along each axis, this far apart. Items that fall in one place share a dot."""
_TICKS = 5
_LEAST_RADIUS, _MORE_RADIUS = 2.5, 9


def matrix(confusions: dict[tuple[str, str], int], names: list[str]) -> dict[str, Any]:
    """Return the matrix of the most confused names. A cell's shade shows its share of its row."""
    errors: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    for (gold, run), count in confusions.items():
        errors.update(dict.fromkeys((gold, run), count * (gold != run)))
        totals[gold] += count
    kept = {name for name, _ in errors.most_common(MOST_CLASSES_SHOWN)}
    columns = [name for name in (*names[1:], "") if name in kept]

    def cell(gold: str, run: str) -> dict[str, Any]:
        count, query = confusions.get((gold, run), 0), urlencode({"gold": gold, "run": run})
        return {"count": count, "shade": round(count / totals[gold] * _SHADES), "agrees": gold == run, "query": query}

    rows = {gold: [cell(gold, run) for run in columns] for gold in columns if totals[gold]}
    return {"columns": columns, "rows": list(rows.items()), "is_cut": len(errors) > len(kept)}


def plot(gold: Array, run: Array) -> dict[str, Any]:
    """Return dots of the run against the gold. Both axes have one scale, so that right answers lie on the diagonal."""
    low, high = float(min(gold.min(), run.min())), float(max(gold.max(), run.max()))
    span, size = high - low or 1, _STEPS * _STEP
    places = Counter(zip(*(((each - low) / span * _STEPS).round().tolist() for each in (gold, run)), strict=True))
    most = max(places.values())
    dots = [
        (int(x * _STEP), size - int(y * _STEP), f"{_LEAST_RADIUS + _MORE_RADIUS * ((count - 1) / most) ** 0.5:.1f}")
        for (x, y), count in places.items()
    ]
    shares = [tick / (_TICKS - 1) for tick in range(_TICKS)]
    ticks = [(int(share * size), size - int(share * size), float(f"{low + share * span:.3g}")) for share in shares]
    return {"dots": dots, "ticks": ticks}
