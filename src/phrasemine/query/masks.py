"""A slice that is given as values: some ids, or true or false for each document."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from phrasemine.runtime.checks import python_value
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot


def _by_ids(ids: pl.Series, wanted: Iterable[object]) -> Array:
    names = pl.Series([str(one) for one in wanted], dtype=pl.String)
    missing = names.filter(~names.is_in(ids.implode()))
    if len(missing):
        raise PhrasemineError(f"No document has the id {missing[0]!r}.")
    return ids.is_in(names.implode()).to_numpy()


def _source_ids(snapshot: Snapshot) -> pl.Series:
    """For each document, the id of the row that it came from."""
    is_split = snapshot.manifest["settings"]["split"]
    return snapshot.fields["parent"].column.cast(pl.String) if is_split else snapshot.ids


def _by_position(snapshot: Snapshot, mask: Array) -> Array:
    if len(mask) == snapshot.n_docs:
        return mask
    rows = _source_ids(snapshot).rle_id().to_numpy()
    if len(mask) != rows[-1] + 1:
        raise PhrasemineError(
            f"The mask has {len(mask):,} values, and the index has {rows[-1] + 1:,} documents. "
            "Pass the ids of the documents instead."
        )
    return np.asarray(mask[rows])


def _by_labels(snapshot: Snapshot, mask: Array, labels: Any) -> Array:
    """`labels` is the index of a pandas Series."""
    if labels.name is not None and labels.name in ("id", snapshot.manifest["settings"]["id"]):
        is_of_parts = str(labels[0]) in snapshot.ids
        return _by_ids(snapshot.ids if is_of_parts else _source_ids(snapshot), labels[mask])
    if labels.dtype.kind in "iu" and not labels.is_monotonic_increasing:
        raise PhrasemineError(
            "The mask's rows have been sorted or shuffled, so it may select the wrong documents. "
            "Pass their ids; or mask.to_numpy(), if the index was built in this order."
        )
    return _by_position(snapshot, mask)


def selected_by(snapshot: Snapshot, given: Iterable[object]) -> Array:
    whole = python_value(given)  # an array becomes a list in one step
    values = [one if type(one) in (bool, str) else python_value(one) for one in whole]
    kinds = set(map(type, values))
    if bool not in kinds or not kinds <= {bool, type(None)}:
        return _by_ids(snapshot.ids, values)
    mask = np.array(values, np.bool_)  # a missing value selects nothing
    if hasattr(given, "iloc"):
        return _by_labels(snapshot, mask, given.index)  # type: ignore[attr-defined]
    return _by_position(snapshot, mask)
