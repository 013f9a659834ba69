"""How many documents of a slice hold each value of a field."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from phrasemine.counts.totals import Totals
from phrasemine.runtime.kernels import Array
from phrasemine.stats import scores
from phrasemine.store.fields import Field
from phrasemine.store.snapshot import Snapshot

_GLANCE_DOCS, _NAMING_VALUES = 24, 30
_LOPSIDED_SHARE, _LOPSIDED_GAP, _LOPSIDED_G2 = 0.7, 0.35, 11


def value_counts(field: Field, docs: Array | None) -> Array:
    """For some documents, or all."""
    values, holders, codes = field.holdings
    if docs is None:
        return field.totals
    if field.type != "list" and len(codes) == len(field.column):
        codes = codes[docs]
    else:
        mask = np.zeros(len(field.column), np.bool_)
        mask[docs] = True
        codes = codes[mask[holders]]
    return np.bincount(codes, minlength=len(values))


def commonest_values(snapshot: Snapshot, docs: Array, names: list[str], k: int) -> pl.DataFrame:
    schema = {"field": pl.String, "value": pl.String, "docs": pl.Int64}
    rows: list[tuple[str, str, int]] = []
    for name in names:
        field = snapshot.fields[name]
        counts = value_counts(field, docs)
        best = np.argsort(-counts, kind="stable")[: min(k, np.count_nonzero(counts))]
        labels = field.labels.gather(best)
        rows += zip([name] * len(best), labels, counts[best].tolist(), strict=True)
    return pl.DataFrame(rows, schema, orient="row")


def lopsided(snapshot: Snapshot, docs: Array, whole: Totals, asked: set[str]) -> Iterator[str]:
    """A sentence for each other field in which a slice has one value far more than the rest."""
    n, m = len(docs), whole.n_docs - len(docs)
    glanced = docs[:: n // _GLANCE_DOCS + 1]
    for name, field in snapshot.fields.items():
        if name in asked or name == "id" or m == 0 or n < 10:
            continue
        seen = sorted(field.hashes[glanced].tolist())
        middle = seen[len(seen) // 2]
        if not middle or seen.count(middle) < 0.6 * len(seen):  # a glance rules most fields out
            continue
        counts = value_counts(field, docs)
        if counts.max(initial=0) < _LOPSIDED_SHARE * n:
            continue
        code = int(counts.argmax())
        a = counts[code]
        b = value_counts(field, whole.docs)[code] - counts[code]
        if b == 0 and asked and len(field.holdings.values) >= _NAMING_VALUES:
            continue  # another name for what was asked: a country's name beside its code
        is_sure = scores.g2(np.array(a), np.array(b), n, m) >= _LOPSIDED_G2
        if is_sure and a / n - b / m >= _LOPSIDED_GAP:
            yield (
                f"{a / n:.0%} of these documents have {name} {field.labels[code][:60]!r}, "
                f"against {b / m:.0%} of the background. That may be what the list shows."
            )
