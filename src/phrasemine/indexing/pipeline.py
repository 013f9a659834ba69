"""The build: three steps of independent tasks, handed to an executor, then one commit."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import polars as pl

from phrasemine import notes
from phrasemine.errors import PhrasemineError
from phrasemine.indexing import copies
from phrasemine.indexing.count import count_range, term_ranges
from phrasemine.indexing.encode import Encoded, encode_shard
from phrasemine.indexing.plan import Plan, Threshold
from phrasemine.indexing.tokenize import (
    Merged,
    Tokenized,
    language_of,
    merge_vocabularies,
    tokenize_shard,
    write_vocabulary,
)
from phrasemine.kernels import GOLDEN, Array
from phrasemine.progress import Progress
from phrasemine.read.collection import Collection
from phrasemine.read.ids import typed_fields
from phrasemine.read.pieces import Piece
from phrasemine.store.fields import field_bytes, type_of
from phrasemine.store.folder import Writer, writing
from phrasemine.store.pack import Pack, write_pack
from phrasemine.store.shards import Shards
from phrasemine.threads import cores, in_order
from phrasemine.trie import Level, join_levels, trie_of

Result = TypeVar("Result")


def _write_documents(
    tables: list[pl.DataFrame], hashes: Array, date_order: str | None, path: Callable[[str], Path]
) -> tuple[list[tuple[str, str]], Pack, Pack]:
    """The fields' names and types, the pack of the documents' ranks, and the pack of the fields."""
    fields = typed_fields(tables, date_order)
    text_hashes = np.zeros(len(fields), np.int64)
    for column in hashes.reshape(len(fields), -1).T:
        text_hashes = (text_hashes ^ column) * GOLDEN
    order = fields.select(pl.arg_sort_by(pl.Series(text_hashes), "id")).to_series().to_numpy()
    ranks = np.empty(len(fields), np.uint32)
    ranks[order] = np.arange(len(fields))
    return (
        [(column.name, type_of(column)) for column in fields],
        write_pack(path("documents"), {"ranks": ranks}),
        write_pack(path("fields"), {column.name: field_bytes(column) for column in fields}),
    )


def _write_phrases(ranges: list[list[Level]], n_terms: int, path: Path) -> Pack:
    return write_pack(path, trie_of(join_levels(ranges), n_terms)._asdict())


def _encode(
    shards: Shards, shard: int, spans: tuple[Array, Array], phrases: Pack, most: int, path: Path
) -> Encoded:
    return encode_shard(
        shards, shard, copies.copied_bits(shards, shard, *spans), phrases, most, path
    )


class _Build:
    def __init__(self, plan: Plan, writer: Writer, executor: Executor, progress: Progress) -> None:
        self.plan, self.writer, self.executor, self.progress = plan, writer, executor, progress
        self.unfinished: set[Future[Any]] = set()

    def start(self, task: Callable[..., Result], *arguments: Any) -> Future[Result]:
        future = self.executor.submit(task, *arguments)
        self.unfinished.add(future)
        future.add_done_callback(self.unfinished.discard)
        return future

    def stop(self) -> None:
        """See that no task writes to the folder any more."""
        wait([future for future in list(self.unfinished) if not future.cancel()])

    def results(self, stage: str, futures: list[Future[Result]]) -> Iterator[Result]:
        for done, future in enumerate(futures):
            self.progress(stage, done / len(futures))
            yield future.result()
        self.progress(stage, 1)

    def _shards_of(self, pieces: Iterable[Piece]) -> Iterator[tuple[list[Piece], Path]]:
        shard: list[Piece] = []
        size = before = number = 0
        for piece in pieces:
            self.progress("Reading", piece.done)
            shard.append(piece)
            size += piece.size
            if size >= 0.9 * self.plan.shard_bytes(before):  # readers cut their pieces roughly
                yield shard, self.writer.path(f"words-{number}")
                shard, size, before, number = [], 0, before + size, number + 1
        yield shard, self.writer.path(f"words-{number}")

    def tokenize(self, collection: Collection) -> tuple[list[Tokenized], int]:
        """The shards, and how many broken rows were skipped."""
        tokenized, broken = [], []
        task = functools.partial(tokenize_shard, collection.layout)
        for shard, skipped in in_order(self.start, task, self._shards_of(collection.pieces)):
            broken += skipped
            if shard:
                self.writer.keep(shard.pack)
                tokenized.append(shard)
        self.progress("Reading", 1)
        if broken:
            notes.warn(
                "\n  ".join([f"Skipped {notes.plural(len(broken), 'broken row')}:", *broken[:20]])
            )
        if not tokenized:
            raise PhrasemineError("The source holds no documents.")
        return tokenized, len(broken)

    def count(self, shards: Shards, merged: Merged, threshold: Threshold) -> list[list[Level]]:
        uses = merged.uses
        ranges = term_ranges(uses, self.plan.range_uses(uses.sum()))
        settings = (len(uses), threshold, self.plan.max_words)
        futures = [
            self.start(count_range, shards, terms, uses[terms.start : terms.stop], *settings)
            for terms in ranges
        ]
        return list(self.results("Counting", futures))

    def find_copies(self, shards: Shards, ranks: Array) -> list[tuple[Array, Array]]:
        """For each shard, the starts and lengths of the spans that another document owns."""
        each = range(len(shards))
        prints = [self.start(copies.sorted_fingerprints, shards, shard) for shard in each]
        edges = np.linspace(0, 256, min(len(shards), 256) + 1).astype(np.int64)
        cuts = (edges[1:-1] << 24).astype(np.uint32)
        parts = [np.split(own, np.searchsorted(own, cuts)) for own in map(Future.result, prints)]
        again = [self.start(copies.repeated, list(part)) for part in zip(*parts, strict=True)]
        wanted = copies.filter_of(np.concatenate([future.result() for future in again]))
        del prints, parts, again

        own_ranks = np.split(ranks, shards.doc_starts[1:-1])
        futures = [self.start(copies.claims_of, shards, n, wanted, own_ranks[n]) for n in each]
        claims = list(self.results("Finding copies", futures))
        settled = []
        for first, end in pairwise(edges):
            spans = [slice(own.buckets[first], own.buckets[end]) for own in claims]
            part = [(own.hashes[s], own.ranks[s]) for own, s in zip(claims, spans, strict=True)]
            settled.append(self.start(copies.settle, part))
        lost = map(np.concatenate, zip(*map(Future.result, settled), strict=True))
        return [(own.starts[m], own.lengths[m]) for own, m in zip(claims, lost, strict=True)]

    def encode(self, shards: Shards, spans: list[tuple[Array, Array]], phrases: Pack) -> list[Pack]:
        """Write the forward lists, and what copies add to each phrase's counts."""
        futures = [
            self.start(
                _encode,
                shards,
                n,
                own,
                phrases,
                self.plan.max_words,
                self.writer.path(f"lists-{n}"),
            )
            for n, own in enumerate(spans)
        ]
        docs, uses = phrases["docs"].copy(), phrases["uses"].copy()
        packs = []
        for encoded in self.results("Listing phrases", futures):
            packs.append(self.writer.keep(encoded.pack))
            docs[encoded.copied] -= encoded.copied_counts[:, 0]
            uses[encoded.copied] -= encoded.copied_counts[:, 1]
        self.write("originals", {"docs": docs, "uses": uses})
        return packs

    def write(self, name: str, arrays: dict[str, Array]) -> Pack:
        return self.writer.keep(write_pack(self.writer.path(name), arrays))

    def run(self, collection: Collection) -> None:
        writer, layout = self.writer, collection.layout
        tokenized, skipped = self.tokenize(collection)
        tables = [shard.fields for shard in tokenized]
        hashes = np.concatenate([shard.pack["field_hashes"] for shard in tokenized])
        documents = self.start(_write_documents, tables, hashes, layout.date_order, writer.path)
        merged = merge_vocabularies(tokenized)
        packs = [
            [shard.pack, self.write(f"terms-{n}", merged.maps[n])]
            for n, shard in enumerate(tokenized)
        ]
        shards = Shards(packs, [len(table) for table in tables], len(layout.text))
        del tokenized, tables
        n_words = int(merged.uses[1:].sum())
        threshold = self.plan.threshold(sum(shards.sizes), n_words)
        language = self.plan.language or language_of(merged)
        vocabulary = self.start(
            write_vocabulary, merged, max(threshold), language, writer.path("vocabulary")
        )

        ranges = self.count(shards, merged, threshold)
        phrases = self.start(_write_phrases, ranges, len(merged.uses), writer.path("phrases"))
        del ranges
        fields, ranked, field_pack = documents.result()
        spans = self.find_copies(shards, ranked["ranks"])
        for pack in (ranked, field_pack, vocabulary.result(), phrases.result()):
            writer.keep(pack)
        lists = self.encode(shards, spans, phrases.result())

        settings = {
            "language": language,
            **threshold._asdict(),
            "max_words": self.plan.max_words,
            **layout.settings(),
        }
        writer.commit(
            {
                "settings": settings,
                "fields": fields,
                "words": n_words,
                "skipped": skipped,
                "shards": [
                    {"docs": size, "packs": [pack.name for pack in (*own, listed)]}
                    for size, own, listed in zip(shards.sizes, packs, lists, strict=True)
                ],
            }
        )


def build_index(
    open_collection: Callable[[], Collection],
    folder: Path,
    plan: Plan,
    *,
    force: bool,
    durable: bool,
    executor: Executor | None,
    progress: Progress,
) -> None:
    with contextlib.ExitStack() as stack:
        writer = stack.enter_context(writing(folder, force=force, durable=durable))
        executor = executor or stack.enter_context(ThreadPoolExecutor(cores()))
        build = _Build(plan, writer, executor, progress)
        stack.callback(build.stop)
        build.run(open_collection())
