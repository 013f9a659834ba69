"""The whole hierarchy as a table of edges, in two passes over ranges of first words.

The first counts the repeated phrases, and marks each use of those that are kept with a bit for its
length. The second reads a kept phrase's parents off the marks inside one of its uses.
"""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from phrasemine.analyses.hierarchy.rules import LONGEST, Rules, records_at
from phrasemine.indexing.miner import (
    DOCS,
    PARENT,
    START,
    TERM,
    USES,
    UseGroups,
    consecutive,
    term_ranges,
)
from phrasemine.indexing.plan import Budget
from phrasemine.query.positions import Search
from phrasemine.runtime import notes, threads
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array, inlined, kernel, offsets_of, prefetch, unsigned
from phrasemine.runtime.memory import bytes_in, working_bytes
from phrasemine.store.output import checked_output, replacing
from phrasemine.store.shards import field_of, position_of
from phrasemine.store.spreadsheets import csv_text
from phrasemine.text.token import GAP_RUN

_USE_BYTES = 600
_USUAL_RANGE = 150_000
_MOST_PARENTS = LONGEST * (LONGEST + 1) // 2
_LEFT = LONGEST - 2
_PHRASES_AT_ONCE = 20_000


@kernel
def _mark(phrases: UseGroups, bit: int, bits: Array) -> None:
    for row in phrases.rows:
        for member in phrases.members[row[START] : row[START] + row[USES]]:
            bits[member] |= bit


@inlined
def _is_listed(parents: Array, first: int, last: int) -> bool:
    """Whether a row of terms is among the earlier ones from `first` on."""
    for earlier in range(first, last):
        column = 0
        while column < LONGEST and parents[earlier, column] == parents[last, column]:
            column += 1
        if column == LONGEST:
            return True
    return False


@kernel
def _find_parents(
    terms: Array, offsets: Array, kept: Array, parents: Array, children: Array
) -> int:
    """Write the kept phrases that each phrase's ends can be cut back to through deleted ones.

    `terms` is cleared past each phrase's length, which is the high bits of its offset in `kept`.
    """
    size = 0
    for phrase in range(len(terms)):
        start = offsets[phrase] >> 4
        length = offsets[phrase] & 15
        first = size
        prefetch(kept, offsets[min(phrase + 12, len(terms) - 1)] >> 4)
        for column in range(length, LONGEST):
            terms[phrase, column] = 0
        passed = 1  # a bit for each offset at which a part one word longer was passed through
        for words in range(length - 1, 0, -1):
            reached, passed = passed | passed << 1, 0
            for at in range(length - words + 1):
                if not kept[unsigned(start + at)] >> words & 1:
                    passed |= reached & 1 << at
                elif reached >> at & 1:
                    for column in range(LONGEST):
                        parents[size, column] = terms[phrase, at + column] if column < words else 0
                    children[size] = phrase
                    size += not _is_listed(parents, first, size)
    return size


class _Passes:
    def __init__(self, rules: Rules, budget: Budget, scratch: Path) -> None:
        self._rules = rules
        self._shards = rules.snapshot.shards
        self._scratch = scratch
        shards = self._shards
        self._starts = offsets_of(
            np.array([shards.array(n, "field_starts")[-1] for n in range(len(shards))])
        )
        self._field_offsets = np.repeat(
            self._starts[:-1], np.array(shards.sizes) * shards.fields_per_doc
        )
        self._kept = budget.zeros(4 * self._starts[-1], scratch)(self._starts[-1], np.uint16)

    def _offsets(self, places: Array) -> Array:
        """In the stream of all shards."""
        return self._field_offsets[field_of(places)] + position_of(places)

    def _places(self, terms: range) -> Array:
        """Of the terms of a range that are no function words. Each term's places ascend."""
        is_wanted = np.pad(~self._rules.is_function[terms.start : terms.stop], 1)
        edges = (np.flatnonzero(np.diff(is_wanted)).reshape(-1, 2) + terms.start).tolist()
        parts = [Search(self._rules.snapshot).find([(first, end, GAP_RUN)]) for first, end in edges]
        return self._rules.within(np.concatenate([*parts, np.zeros(0, np.int64)]))

    def count(self, terms: range) -> Path:
        """Mark a range's kept phrases, and save each one's place, length, uses and documents."""
        rules = self._rules
        places = self._places(terms)
        records = records_at(self._shards, places, _LEFT, LONGEST)
        first = _LEFT + 1
        miner = rules.miner(records)
        bits = np.full(len(places), 1 << 1, np.uint16)
        phrases = miner.split(miner.split(consecutive(np.array([len(places)])), first), first + 1)
        found = []
        for length in range(2, LONGEST + 1):
            kept = phrases.only(is_whole := ~rules.is_function[phrases.rows[:, TERM]])
            if length < LONGEST:
                right = range(first + length, first + LONGEST)
                left = range(_LEFT, length - 2, -1)
                longer = miner.split(phrases, right[0])
                undecided = longer.only(is_whole[longer.rows[:, PARENT]])
                kept = phrases.only(
                    is_whole & ~rules.gives_way(miner, phrases, undecided, right[1:])
                )
                kept = kept.only(
                    ~rules.gives_way(miner, kept, miner.split(kept, left[0]), left[1:])
                )
                phrases = longer
            _mark(kept, 1 << length, bits)
            lengths = np.full(len(kept.rows), length)
            found.append(np.stack([places[kept.firsts], lengths, *kept.rows[:, [USES, DOCS]].T]))
        self._kept[self._offsets(places)] = bits
        np.save(path := self._scratch / f"{terms.start}.npy", np.concatenate(found, axis=1))
        return path

    def edges(self, found: Array) -> pl.DataFrame:
        places, lengths, uses, docs = np.array(found)
        terms = records_at(self._shards, places, 0, LONGEST)[:, 1:].astype(np.int32)
        parents = np.empty((len(places) * _MOST_PARENTS + 1, LONGEST), np.int32)
        children = np.empty(len(parents), np.uint32)
        size = _find_parents(
            terms, self._offsets(places) << 4 | lengths, self._kept, parents, children
        )
        column = self._rules.snapshot.vocabulary.column
        table = pl.DataFrame({"phrase": column(terms), "count": uses, "docs": docs})[
            children[:size]
        ]
        return table.insert_column(0, column(parents[:size]).alias("parent"))


def _parts(paths: list[Path]) -> Iterator[Array]:
    for path in paths:
        found = np.load(path)
        yield from np.array_split(found, found.shape[1] // _PHRASES_AT_ONCE + 1, axis=1)


def export_edges(rules: Rules, file: Any, memory: int | str | None) -> int:
    """Return the number of edges."""
    path = checked_output(file, indexes=[rules.snapshot])
    if (suffix := Path(file).suffix.lower()) not in (".csv", ".jsonl", ".parquet"):
        raise PhrasemineError(f"Name the file .csv, .jsonl or .parquet: {file}")
    budget = Budget(working_bytes(bytes_in(memory)) // threads.cores())
    total = 0
    uses = np.diff(rules.snapshot.vocabulary.uses_before) * ~rules.is_function
    with (
        tempfile.TemporaryDirectory(dir=path.parent, prefix=".phrasemine-") as folder,
        replacing(path) as whole,
        ThreadPoolExecutor(threads.cores()) as pool,
    ):
        passes = _Passes(rules, budget, Path(folder))
        parts = list[Path]()
        counted = list(
            pool.map(passes.count, term_ranges(uses, budget.units(_USE_BYTES, _USUAL_RANGE)))
        )
        with whole.open("wb") as out:
            if suffix == ".csv":
                out.write(b"parent,phrase,count,docs\n")
            for table in threads.in_order(
                pool.submit, passes.edges, _parts(counted), threads.cores()
            ):
                total += len(table)
                if suffix == ".csv":
                    _, _, rows = csv_text(table).partition("\n")  # the header is written already
                    out.write(rows.encode())
                elif suffix == ".jsonl":
                    table.write_ndjson(out)
                else:
                    parts.append(Path(folder, f"{len(parts)}.arrow"))
                    table.write_ipc(parts[-1])
        if parts:
            pl.scan_ipc(parts, glob=False).sink_parquet(whole)
    notes.inform(f"Wrote {notes.plural(total, 'edge')} to {file}.")
    return total
