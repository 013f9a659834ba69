"""The shards' arrays, behind one table of addresses so that a kernel can visit them all.

A *field number* counts the mined fields of the whole collection: document d's f-th is
`d * fields_per_doc + f`. A *place* is a field number times 2**32 plus a position in its shard's
stream, so places ascend through the collection, and two fields are never near each other.
"""

from functools import cached_property
from typing import Any

import numpy as np

from phrasemine.runtime.kernels import Array, count_ones, formula, inlined, offsets_of, row_reader
from phrasemine.store.blocks import Blocks
from phrasemine.store.pack import Pack

_LOW_HALF = (1 << 32) - 1
COMMON_PHRASES = 1 << 16  # the commonest phrases are listed in 16 bits
_ONE_BAND = 1 << 20
_LEAST_BAND_BITS = 18


@formula
def field_of(place: Any) -> Any:
    return place >> 32


@formula
def position_of(place: Any) -> Any:
    return place & _LOW_HALF


@formula
def place_at(field: Any, position: Any) -> Any:
    return field << 32 | position


@formula
def first_common(n_phrases: int) -> int:
    return max(0, n_phrases - COMMON_PHRASES)


def band_bits(n_phrases: int) -> int:
    """A rare list ascends by its ids shifted this far, so that a band's counters fit the cache."""
    return max(_LEAST_BAND_BITS, n_phrases.bit_length() - 6) if n_phrases > _ONE_BAND else 31


_SLOTS: dict[str, type[np.generic]] = {
    "tokens": np.uint32,
    "field_starts": np.int64,
    "field_ranks": np.int64,  # per 64 tokens: a bit for each field's start; the fields before
    "positions": np.uint32,  # grouped by the shard's terms
    "position_starts": np.uint32,
    "terms": np.uint32,  # the collection's id for each of the shard's terms, ascending
    "term_of": np.uint32,  # the collection's term for each spelling
    "spellings": np.uint8,
    "spellings_starts": np.int32,
    "capitals": np.bool_,  # whether each spelling starts with one
    "gaps": np.uint8,
    "gap_starts": np.int64,
    "copied": np.uint8,  # a bit for each token
    "common": np.uint16,  # forward lists, as ids less that of the first common phrase
    "rare": np.uint32,
    "list_starts": np.int64,  # per document: own common, own rare, copied common, copied rare
}
_WORDS = ("tokens", "field_starts", "field_ranks", "positions", "position_starts")
_WORDS_AND_TERMS = (*_WORDS, "terms", "term_of")
_LONG = ("tokens", "positions", "gaps", "common", "rare")
_VERIFIED_AT_ONCE_BYTES = 1_000_000_000  # up to here that takes a tenth of a second
_FIRSTS = len(_SLOTS)  # the slot that holds a shard's first document and first field number


def _reader(name: str) -> Any:
    return row_reader(list(_SLOTS).index(name), _SLOTS[name])


tokens_of = _reader("tokens")
field_starts_of = _reader("field_starts")
field_ranks_of = _reader("field_ranks")
positions_of = _reader("positions")
position_starts_of = _reader("position_starts")
shard_terms_of = _reader("terms")
spelling_terms_of = _reader("term_of")
spellings_of = _reader("spellings")
spelling_starts_of = _reader("spellings_starts")
capitals_of = _reader("capitals")
gaps_of = _reader("gaps")
gap_starts_of = _reader("gap_starts")
copied_of = _reader("copied")
common_of = _reader("common")
rare_of = _reader("rare")
list_starts_of = _reader("list_starts")


@inlined
def first_doc(table: Array, shard: int) -> int:
    return table[shard, _FIRSTS, 0]


@inlined
def first_field(table: Array, shard: int) -> int:
    return table[shard, _FIRSTS, 1]


@inlined
def shard_of_field(table: Array, field: int, shard: int) -> int:
    """The shard that holds a field number, searching from a likely one."""
    while field >= first_field(table, shard + 1):
        shard += 1
    while field < first_field(table, shard):
        shard -= 1
    return shard


@inlined
def shard_of_doc(table: Array, doc: int, shard: int) -> int:
    """The shard that holds a document, searching up from one that is no later."""
    while doc >= first_doc(table, shard + 1):
        shard += 1
    return shard


@inlined
def list_row(table: Array, shard: int, doc: int) -> int:
    """Where a document's four `list_starts` are."""
    return 4 * (doc - first_doc(table, shard))


@inlined
def field_at(field_ranks: Array, position: int) -> int:
    """The shard's own number for the field at a position."""
    block = 2 * (position >> 6)
    return field_ranks[block + 1] + count_ones(field_ranks[block] << (63 - (position & 63))) - 1


@inlined
def is_copied(table: Array, shard: int, start: int, length: int) -> bool:
    copied = copied_of(table, shard)
    found = False
    for at in range(start, start + length):
        found |= copied[at >> 3] >> (at & 7) & 1 != 0
    return found


def field_ranks(field_starts: Array) -> Array:
    """The table that `field_at` reads."""
    starts, n_blocks = field_starts[:-1], (field_starts[-1] >> 6) + 1
    ranks = np.zeros((n_blocks, 2), np.int64)
    np.bitwise_or.at(ranks[:, 0], starts >> 6, 1 << (starts & 63))
    ranks[:, 1] = offsets_of(np.bincount(starts >> 6, minlength=n_blocks))[:-1]
    return ranks.reshape(-1)


def text_keys(word_packs: list[Pack], fields_per_doc: int) -> Array:
    """A number for each document of some shards; the same for the same words."""
    hashes = [np.zeros(0, np.int64), *(pack["field_hashes"] for pack in word_packs)]
    return np.concatenate(hashes).reshape(-1, fields_per_doc).sum(axis=1)


class Shards:
    """Each way to get a table gives one that never changes, with what its name promises."""

    def __init__(self, packs: list[list[Pack]], sizes: list[int], fields_per_doc: int) -> None:
        self.packs = packs
        self.sizes = sizes
        self.fields_per_doc = fields_per_doc
        self.doc_starts = offsets_of(np.array(sizes))
        self._blocks: dict[str, Blocks] = {}
        size = sum(pack.entry["size"] for own in packs for pack in own if not pack.trusted)
        self.is_large = size > _VERIFIED_AT_ONCE_BYTES

    def __reduce__(self) -> tuple[Any, ...]:
        """Addresses mean nothing in another process."""
        return Shards, (self.packs, self.sizes, self.fields_per_doc)

    def __len__(self) -> int:
        return len(self.packs)

    def only(self, shard: int) -> Shards:
        """One shard as a collection of its own, for a task."""
        return Shards([self.packs[shard]], [self.sizes[shard]], self.fields_per_doc)

    def _pack(self, shard: int, name: str) -> Pack:
        return next(pack for pack in self.packs[shard] if name in pack)

    def array(self, shard: int, name: str) -> Array:
        return self._pack(shard, name)[name]

    def fields_of(self, docs: Array) -> Array:
        per_doc = self.fields_per_doc
        return docs if per_doc == 1 else (docs[:, None] * per_doc + np.arange(per_doc)).reshape(-1)

    def _with(self, *names: str) -> Array:
        """A table of some arrays' addresses. The other slots are empty."""
        table = np.zeros((len(self) + 1, _FIRSTS + 1, 2), np.int64)
        table[:, _FIRSTS] = np.outer(self.doc_starts, [1, self.fields_per_doc])
        for name in names:
            packs = [self._pack(shard, name) for shard in range(len(self))]
            if self.is_large and name in _LONG:
                arrays = self._blocks.setdefault(name, Blocks(packs, name)).arrays
            else:
                arrays = [pack[name] for pack in packs]
            assert all(array.dtype == _SLOTS[name] for array in arrays), name
            entries = [(array.ctypes.data, array.size) for array in arrays]
            table[:-1, list(_SLOTS).index(name)] = entries
        table.flags.writeable = False
        return table

    @cached_property
    def terms(self) -> Array:
        """All that finds words, but for the tokens and the positions themselves."""
        return self._with(*_WORDS_AND_TERMS)

    @cached_property
    def spellings(self) -> Array:
        """All that gives the text, but for the tokens and the gaps."""
        written = ("spellings", "spellings_starts", "capitals", "gaps", "gap_starts", "copied")
        return self._with(*_WORDS_AND_TERMS, *written)

    @cached_property
    def _lists(self) -> Array:
        return self._with("common", "rare", "list_starts")

    @cached_property
    def words(self) -> Array:
        """`terms`, with every token and position."""
        table = self.terms
        if self.is_large:
            self._blocks["tokens"].verify_all()
            self._blocks["positions"].verify_all()
        return table

    def lacks(self, *names: str) -> bool:
        """Whether some of these arrays' blocks are not verified yet."""
        return self.is_large and not all(self._blocks[name].is_whole for name in names)

    def _shards_of(self, docs: Array) -> Array:
        return self.doc_starts.searchsorted(docs, "right") - 1

    def verify_positions(self, bounds: Array) -> None:
        """In a large index, a range of each shard's."""
        self._blocks["positions"].verify(np.arange(len(self)), *bounds.T)

    def with_tokens(self, places: Array, reach: int) -> Array:
        """`terms`, with the tokens near some places."""
        table = self.terms
        if self.lacks("tokens"):
            shards = self._shards_of(field_of(places) // self.fields_per_doc)
            self.verify_tokens(shards, position_of(places), reach)
        return table

    def verify_tokens(self, shards: Array, positions: Array, reach: int) -> None:
        """In a large index, those near some positions."""
        self._blocks["tokens"].verify(shards, positions - reach, positions + reach + 1)

    def text_at(self, places: Array) -> Array:
        """`spellings`, with the tokens and gaps of the fields that some places are in."""
        table = self.spellings
        if self.lacks("tokens", "gaps"):
            fields = field_of(places)
            shards = self._shards_of(fields // self.fields_per_doc)
            starts, ends = self.field_spans[fields].T
            self._blocks["tokens"].verify(shards, starts, ends + 1)
            self._blocks["gaps"].verify(shards, *self._gap_spans[fields].T)
        return table

    def lists_of(self, docs: Array) -> Array:
        """The forward lists of some documents."""
        table = self._lists
        if self.lacks("common", "rare"):
            shards = self._shards_of(docs)
            spans = self._list_spans[docs]
            self._blocks["common"].verify(shards, spans[:, 0], spans[:, 2])
            self._blocks["rare"].verify(shards, spans[:, 1], spans[:, 3])
        return table

    def _spans(self, name: str) -> Array:
        """From each shard's starts, a row with a start and the next."""
        starts = [self.array(shard, name) for shard in range(len(self))]
        starts = [own[:, :2] if own.ndim > 1 else own for own in starts]
        return np.concatenate([np.column_stack([own[:-1], own[1:]]) for own in starts])

    @cached_property
    def _gap_spans(self) -> Array:
        return self._spans("gap_starts")

    @cached_property
    def _list_spans(self) -> Array:
        return self._spans("list_starts")

    @cached_property
    def field_spans(self) -> Array:
        """The first position of each field number's words, and the position after its last."""
        return self._spans("field_starts") - np.array([0, 1])

    @cached_property
    def text_keys(self) -> Array:
        return text_keys([packs[0] for packs in self.packs], self.fields_per_doc)

    @cached_property
    def text_hashes(self) -> Array:
        """The keys, cut to between 0 and 2**31."""
        return self.text_keys >> 32 & 0x7FFFFFFF

    @cached_property
    def doc_words(self) -> Array:
        """The number of words in each document."""
        sizes: Array = self.field_spans[:, 1] - self.field_spans[:, 0]
        return sizes.reshape(-1, self.fields_per_doc).sum(axis=1)


def stream_sizes(shards: Shards, docs: Array) -> Array:
    return shards.doc_words[docs] + shards.fields_per_doc


def batches(shards: Shards, docs: Array, words: int = 1 << 20) -> list[Array]:
    """Some documents, in parts of about so many words."""
    ends = np.cumsum(stream_sizes(shards, docs))
    cuts = np.unique(ends.searchsorted(np.arange(words, ends[-1] if len(ends) else 0, words)))
    return np.split(docs, cuts[cuts > 0])
