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
        view: {key: list(map(stored, [counted.counts, *(counted.links or ())])) for key, counted in by_key.items()}
        for view, by_key in items.items()
    }
    packed = BytesIO()
    np.savez_compressed(packed, index=np.array(json.dumps(index)), **arrays)
    return packed.getvalue()


def unpack(packed: bytes, view: str, key: str) -> Items:
    with np.load(BytesIO(packed), allow_pickle=False) as arrays:
        counts, *links = (arrays[name] for name in json.loads(arrays["index"].item())[view][key])
    return Items(counts, Links(*links) if links else None)
