"""Which repeated phrases the hierarchy keeps, and the records from which they are counted."""

from dataclasses import dataclass

import numpy as np

from phrasemine.indexing.miner import PARENT, TERM, USES, Miner, UseGroups
from phrasemine.lang.edges import is_content_word
from phrasemine.query.places import docs_of
from phrasemine.query.slices import slice_of
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array, kernel, prefetch, signed, unsigned
from phrasemine.runtime.types import Query
from phrasemine.store import shards as store
from phrasemine.store.shards import Shards, field_of, position_of
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.token import GAP_RUN, gap_of, spelling_of

LONGEST = 10
SHARE = 0.75
_AHEAD = 16


@dataclass(frozen=True)
class Rules:
    snapshot: Snapshot
    mask: Array | None  # of the slice's documents
    share: float
    is_function: Array  # for each term

    def within(self, places: Array) -> Array:
        if self.mask is None:
            return places
        return places[self.mask[docs_of(self.snapshot.shards, places)]]

    def miner(self, records: Array) -> Miner:
        return Miner(records, len(self.is_function), 2, by_uses=True)

    def gives_way(
        self, miner: Miner, phrases: UseGroups, longer: UseGroups, further: range
    ) -> Array:
        """Whether each phrase has over the share of its uses, or all, in one longer phrase.

        `longer` adds a word on one side. Where that is a function word, as in "the United States",
        the `further` columns must lead on to a word that is not.
        """
        found = np.zeros(len(phrases.rows), np.bool_)
        origins = longer.rows[:, PARENT]
        for column in [*further, None]:
            uses, totals = longer.rows[:, USES], phrases.rows[origins, USES]
            holds = ((uses > self.share * totals) | (uses == totals)).nonzero()[0]
            is_open = self.is_function[longer.rows[holds, TERM]]
            found[origins[holds[~is_open]]] = True
            if column is None or not len(holds := holds[is_open]):
                break
            longer = miner.split(UseGroups(longer.rows[holds], longer.members), column)
            origins = origins[holds[longer.rows[:, PARENT]]]
        return found


def rules_of(
    snapshot: Snapshot, within: Query | None, share: float = SHARE, *, function_words: bool = False
) -> Rules:
    if not (isinstance(share, int | float) and 0 < share <= 1):
        raise PhrasemineError(
            f"`share=` must be above 0 and at most 1, such as 0.75, not {share!r}."
        )
    mask = None if within is None else slice_of(snapshot, within).noted().mask
    traits = snapshot.vocabulary.traits
    is_function = np.zeros(len(traits), np.bool_) if function_words else ~is_content_word(traits)
    return Rules(snapshot, mask, share, is_function)


@kernel
def _read_records(
    table: Array, places: Array, left: int, barrier: int, per_doc: int, records: Array
) -> None:
    shard = ahead = signed(0)
    for use in range(len(places)):
        later = places[min(use + _AHEAD, len(places) - 1)]
        ahead = store.shard_of_field(table, field_of(later), ahead)
        prefetch(store.tokens_of(table, ahead), position_of(later) - left)
        prefetch(store.tokens_of(table, ahead), position_of(later) + records.shape[1] - left - 2)
        shard = store.shard_of_field(table, field_of(places[use]), shard)
        tokens = store.tokens_of(table, shard)
        term_of = store.spelling_terms_of(table, shard)
        at = position_of(places[use])
        row = records[use]
        row[0] = field_of(places[use]) if per_doc == 1 else field_of(places[use]) // per_doc
        # A field starts and ends with a barrier, so neither loop leaves the stream.
        for step in range(len(row) - left - 1):
            token = tokens[unsigned(at + step)]
            if step and gap_of(token) >= barrier:
                break
            row[unsigned(left + 1 + step)] = term_of[spelling_of(token)]
        for step in range(left):
            if gap_of(tokens[unsigned(at - step)]) >= barrier:
                break
            row[unsigned(left - step)] = term_of[spelling_of(tokens[unsigned(at - step - 1)])]


def records_at(
    shards: Shards, places: Array, left: int, right: int, barrier: int = GAP_RUN
) -> Array:
    """Rows of a place's document, `left` terms before it and `right` from it on; 0 past the run."""
    records = np.zeros((len(places), 1 + left + right), np.uint32)
    table = shards.with_tokens(places, max(left, right))
    _read_records(table, places, left, barrier, shards.fields_per_doc, records)
    return records
