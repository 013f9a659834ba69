"""`compare`: what each of two slices says more than the other."""

import numpy as np
import polars as pl

from phrasemine.analyses.answer import Answer
from phrasemine.counts.contrast import Contrast
from phrasemine.counts.totals import Totals
from phrasemine.query.slices import Slice, kept, labels_of, nonempty_slice
from phrasemine.readable.options import Counting, ListOptions
from phrasemine.readable.raw import check_raw, raw_top
from phrasemine.readable.remarks import note_confounders, note_shortfall
from phrasemine.readable.steps import readable_list
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.types import Query
from phrasemine.store.snapshot import Snapshot


def compare(
    snapshot: Snapshot,
    a: Query,
    b: Query,
    counting: Counting,
    options: ListOptions,
    *,
    raw: bool,
    examples: bool,
) -> Answer:
    if raw:
        check_raw({*options.given(), *["examples"] * examples})
    a, b = kept(a), kept(b)
    first, second = nonempty_slice(snapshot, a, "Query a"), nonempty_slice(snapshot, b, "Query b")
    whole = Totals(snapshot, (first.mask ^ second.mask).nonzero()[0])
    contrasts = {
        side: Contrast(Slice(own.mask > other.mask, own.matches, own.words, own.values), whole)
        for side, own, other in (("a", first, second), ("b", second, first))
    }
    for side, contrast in contrasts.items():
        if contrast.n == 0:
            raise PhrasemineError(
                f"Every document of query {side} is in the other slice too, and those count for "
                "neither. To hold a slice against a wider one, use top `against=`."
            )
    if both := int(np.count_nonzero(first.mask & second.mask)):
        notes.inform(f"{notes.plural(both, 'document')} in both slices count for neither.")
    tables = []
    labels = dict(zip("ab", labels_of([a, b]), strict=True))
    for (side, contrast), other in zip(contrasts.items(), "ba", strict=True):
        if raw:
            table = raw_top(contrast, counting, options.k)
        else:
            table = readable_list(contrast, counting, options, examples=examples)
            note_shortfall(len(table), options, contrast, labels[side])
            note_confounders(contrast, f"{labels[side]}: ")
        names = {"docs": f"docs_{side}", "background_docs": f"docs_{other}"}
        names |= {"share": f"share_{side}", "background_share": f"share_{other}"}
        for name in ("uses", "uses_per_10k") if "uses" in table else ():
            names |= {name: f"{name}_{side}", f"background_{name}": f"{name}_{other}"}
        tables.append(
            table.rename(names, strict=False).insert_column(1, pl.lit(side).alias("side"))
        )
    sizes = {labels[side]: contrast.n for side, contrast in contrasts.items()}
    return Answer(
        pl.concat(tables, how="diagonal"), sizes, lambda row: contrasts[row["side"]].inside.docs
    )
