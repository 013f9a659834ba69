"""A slice that is given as values: some ids, or true or false for each document."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from phrasemine.indexing.identity import whole_ids
from phrasemine.read.tables import text_of_value
from phrasemine.runtime.checks import python_value
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot

_INSTEAD = "Pass the documents' ids; or mask.to_numpy(), if it is in the order of export()."


def _as_ids(values: Iterable[object]) -> pl.Series:
    """As the readers write them, so that 7.0 finds the id 7. A missing value names nothing."""
    return pl.Series(
        [one if type(one) is str else text_of_value(one) for one in values], dtype=pl.String
    ).drop_nulls()


def _by_ids(snapshot: Snapshot, values: Iterable[object]) -> Array:
    """The id of a whole document selects its paragraphs."""
    wanted = _as_ids(values)
    ids = snapshot.ids
    mask = ids.is_in(wanted.implode())
    if mask.sum() == wanted.n_unique():
        return mask.to_numpy()
    source_ids = whole_ids(snapshot)
    missing = wanted.filter(~wanted.is_in(pl.concat([ids, source_ids]).implode()))
    if len(missing):
        raise PhrasemineError(f"No document has the id {missing[0]!r}.")
    return (mask | source_ids.is_in(wanted.implode())).to_numpy()


def _by_position(snapshot: Snapshot, mask: Array) -> Array:
    if len(mask) == snapshot.n_docs:
        return mask
    rows = whole_ids(snapshot).rle_id().to_numpy()
    if len(mask) != rows[-1] + 1:
        raise PhrasemineError(
            f"The mask has {len(mask):,} values, and the index has {rows[-1] + 1:,} documents. "
            "Pass the ids of the documents instead."
        )
    return np.asarray(mask[rows])


def _id_labels(snapshot: Snapshot, given: Any) -> Any:
    """The level of a pandas Series' index that holds the ids, if there is one."""
    names = given.index.names if hasattr(given, "iloc") else ()
    id_names = ("id", snapshot.manifest["settings"]["id"] or "id")
    return next((given.index.get_level_values(name) for name in names if name in id_names), None)


def _is_mask(values: list[Any]) -> bool:
    kinds = set(map(type, values))
    return bool in kinds and kinds <= {bool, type(None)}


def _values(given: Any) -> list[Any]:
    if hasattr(given, "columns"):
        raise PhrasemineError("A table is no slice. Pass its column of ids, or a mask.")
    whole = python_value(given)  # an array becomes a list in one step
    return [one if type(one) in (bool, str) else python_value(one) for one in whole]


def is_by_position(snapshot: Snapshot, given: Iterable[object]) -> bool:
    return _is_mask(_values(given)) and _id_labels(snapshot, given) is None


def selected_by(snapshot: Snapshot, given: Any) -> Array:
    values = _values(given)
    if not _is_mask(values):
        return _by_ids(snapshot, values)
    mask = np.array(values, np.bool_)  # a missing value selects nothing
    if (labels := _id_labels(snapshot, given)) is not None:
        return _by_ids(snapshot, labels[mask].tolist())
    if hasattr(given, "iloc"):  # pandas matches by label, which the index has not kept
        if not given.index.is_monotonic_increasing:
            raise PhrasemineError(f"The mask's rows have been sorted or shuffled. {_INSTEAD}")
        if snapshot.manifest["reordered"]:
            raise PhrasemineError(f"The index is not in its source's first order. {_INSTEAD}")
    return _by_position(snapshot, mask)
