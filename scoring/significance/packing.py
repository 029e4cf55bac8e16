"""Per-item counts are stored as a NumPy .npz archive with no pickle in it. docs/significance.md has its layout."""

import json
from io import BytesIO
from typing import Any

import numpy as np

from scoring.significance.items import Items, ItemsByView, Links


def pack(items: ItemsByView) -> bytes:
    arrays: dict[str, Any] = {}
    names: dict[int, str] = {}

    def stored(array: Any) -> str:
        """Add an array to the archive and return its name. Links that several views share are written once."""
        name = names.setdefault(id(array), str(len(names)))
        arrays[name] = array
        return name

    index = {
        view: {key: list(map(stored, _arrays(counted))) for key, counted in by_key.items()}
        for view, by_key in items.items()
    }
    packed = BytesIO()
    np.savez_compressed(packed, index=np.array(json.dumps(index)), **arrays)
    return packed.getvalue()


def unpack(packed: bytes, view: str, key: str) -> Items:
    with np.load(BytesIO(packed), allow_pickle=False) as arrays:
        counts, *others = (arrays[name] for name in json.loads(arrays["index"].item())[view][key])
    if len(others) == len(Links._fields):
        return Items(counts, Links(*others))
    if len(others) > 1:
        from scipy.sparse import csr_array

        counts = csr_array((counts, *others[1:3]), shape=tuple(others[3]))
    return Items(counts, rows=others[0] if others else None)


def _arrays(items: Items) -> list[Any]:
    """Return the arrays that hold the items. Their number tells which they are."""
    counts: Any = items.counts
    if items.rows is None:
        return [counts, *(items.links or ())]
    if isinstance(counts, np.ndarray):
        return [counts, items.rows]
    return [counts.data, items.rows, counts.indices, counts.indptr, np.array(counts.shape)]
