"""A field's values as classes."""

import numpy as np
import polars as pl

from phrasemine.analyses.classes.training import Labelled
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.store.fields import Field, fold_labels

MOST_CLASSES = 1000


class Labels:
    """Case plays no part, and a cell may list several with ; or |."""

    def __init__(self, field: Field) -> None:
        # An empty list says that no label applies; a missing value says nothing.
        self.name = field.name
        self.is_given = field.column.is_not_null().to_numpy()
        self.column, (_, docs, codes) = field.column, field.postings
        pairs = pl.DataFrame({"doc": docs, "label": field.labels.gather(codes), "order": codes})
        is_listed = field.type == "category" and field.labels.str.contains("[;|]").any()
        if is_listed:
            notes.inform(f"Values of {field.name} with ; or | are taken as several labels.")
            pairs = (
                pairs.with_columns(pl.col("label").str.extract_all(r"[^;|\s](?:[^;|]*[^;|\s])?"))
                .explode("label")
                .drop_nulls()
            )
        pairs = pairs.with_columns(folded=fold_labels(pairs["label"]))
        classes = (
            pairs.group_by("folded")
            .agg(pl.col("label").mode().max(), pl.min("order"))
            .sort("order" if field.type in ("number", "date") else "folded")
        )
        self._pairs = pairs.join(classes.with_row_index("code"), "folded").select("doc", "code")
        self._names, self.several = classes["label"], is_listed or field.type == "list"

    def n_classes(self, mask: Array) -> int:
        """Among some documents."""
        return self._pairs["code"].filter(mask[self._pairs["doc"].to_numpy()]).n_unique()

    def of(self, docs: Array, codes: Array | None = None) -> tuple[Labelled, Array]:
        """The classes are those that these documents have, and any of `codes`."""
        owners, held = (
            column.to_numpy() for column in self._pairs.filter(np.isin(self._pairs["doc"], docs))
        )
        used = np.unique(held) if codes is None else np.union1d(codes, held)
        if len(used) > MOST_CLASSES:
            raise PhrasemineError(
                f"The field {self.name} has {len(used):,} values here, over the limit of "
                f"{MOST_CLASSES:,} classes."
            )
        truth = np.zeros((len(docs), len(used)), np.bool_)
        truth[docs.searchsorted(owners), used.searchsorted(held)] = True
        return Labelled(docs, truth, self._names.gather(used).to_list(), self.several), used
