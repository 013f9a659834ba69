"""The build: three steps of independent tasks, then one commit."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from phrasemine import notes
from phrasemine.errors import PhrasemineError
from phrasemine.indexing.copies import copied_bits
from phrasemine.indexing.count import count_range, term_ranges
from phrasemine.indexing.encode import Encoded, encode_shard
from phrasemine.indexing.exchange import find_copies
from phrasemine.indexing.plan import Plan, Threshold
from phrasemine.indexing.tasks import Tasks
from phrasemine.indexing.tokenize import Tokenized, tokenize_shard
from phrasemine.indexing.vocabulary import Merged, language_of, merge_vocabularies, write_vocabulary
from phrasemine.kernels import GOLDEN, Array
from phrasemine.read.collection import Collection
from phrasemine.read.ids import Fields, typed_fields
from phrasemine.read.pieces import Piece
from phrasemine.store.fields import field_bytes, type_of
from phrasemine.store.folder import Writer
from phrasemine.store.pack import Pack, write_pack
from phrasemine.store.shards import Shards
from phrasemine.threads import in_order
from phrasemine.trie import Level, join_levels, trie_of


def _write_documents(
    typed: Callable[[], Fields], hashes: Array, path: Callable[[str], Path]
) -> tuple[dict[str, Any], Pack, Pack]:
    """What the manifest says of the fields, the pack of the documents' ranks, and the fields'."""
    fields, generated = typed()
    text_hashes = np.zeros(len(fields), np.int64)
    for column in hashes.reshape(len(fields), -1).T:
        text_hashes = (text_hashes ^ column) * GOLDEN
    order = fields.select(pl.arg_sort_by(pl.Series(text_hashes), "id")).to_series().to_numpy()
    ranks = np.empty(len(fields), np.uint32)
    ranks[order] = np.arange(len(fields))
    return (
        {"fields": [(column.name, type_of(column)) for column in fields], "generated": generated},
        write_pack(path("documents"), {"ranks": ranks}),
        write_pack(path("fields"), {column.name: field_bytes(column) for column in fields}),
    )


def _write_phrases(ranges: list[list[Level]], n_terms: int, path: Path) -> Pack:
    return write_pack(path, trie_of(join_levels(ranges), n_terms)._asdict())


def _encode(
    shards: Shards,
    phrases: Pack,
    max_words: int,
    shard: int,
    spans: tuple[Array, Array],
    path: Path,
) -> Encoded:
    return encode_shard(shards, shard, copied_bits(shards, shard, *spans), phrases, max_words, path)


class Build:
    def __init__(self, plan: Plan, writer: Writer, tasks: Tasks, first_shard: int = 0) -> None:
        self.plan, self.writer, self.tasks = plan, writer, tasks
        self._shard_numbers = itertools.count(first_shard)
        self.skipped = 0

    def shard_path(self) -> Path:
        return self.writer.path(f"words-{next(self._shard_numbers)}")

    def _shards_of(self, pieces: Iterable[Piece]) -> Iterator[tuple[list[Piece], Path]]:
        shard: list[Piece] = []
        size = before = 0
        for piece in pieces:
            self.tasks.progress("Reading", piece.done)
            shard.append(piece)
            size += piece.size
            if size >= 0.9 * self.plan.shard_bytes(before):  # readers cut their pieces roughly
                yield shard, self.shard_path()
                shard, size, before = [], 0, before + size
        yield shard, self.shard_path()

    def tokenize(self, collection: Collection) -> tuple[list[Tokenized], list[pl.DataFrame]]:
        """Step 1: the shards, and each one's fields as they were read."""
        shards, tables, broken = [], [], []
        task = functools.partial(tokenize_shard, collection.layout)
        work = self._shards_of(collection.pieces)
        for shard, fields, skipped in in_order(self.tasks.start, task, work):
            broken += skipped
            if shard:
                self.writer.keep(shard.pack)
                shards.append(shard)
                tables.append(fields)
        self.tasks.progress("Reading", 1)
        self.skipped += len(broken)
        if broken:
            heading = f"Skipped {notes.plural(len(broken), 'broken row')}:"
            notes.warn("\n  ".join([heading, *broken[:20]]))
        per_doc = len(collection.layout.text)
        sizes = (np.diff(shard.pack["field_starts"][::per_doc]) for shard in shards)
        if empty := sum(int((tokens == per_doc).sum()) for tokens in sizes):
            mined = " or ".join(collection.layout.text)
            notes.inform(f"No word stands in the {mined} of {notes.plural(empty, 'document')}.")
        if not shards:
            raise PhrasemineError("The source holds no documents.")
        return shards, tables

    def _count(self, shards: Shards, merged: Merged, threshold: Threshold) -> list[list[Level]]:
        uses = merged.uses
        settings = (len(uses), threshold, self.plan.max_words)
        futures = [
            self.tasks.start(count_range, shards, terms, uses[terms.start : terms.stop], *settings)
            for terms in term_ranges(uses, self.plan.range_uses(uses.sum()))
        ]
        return list(self.tasks.results("Counting", futures))

    def _encode(
        self, shards: Shards, spans: list[tuple[Array, Array]], phrases: Pack
    ) -> list[Pack]:
        """Write the forward lists, and each phrase's counts outside copied passages."""
        task = functools.partial(_encode, shards, phrases, self.plan.max_words)
        futures = [
            self.tasks.start(task, shard, own, self.writer.path(f"lists-{shard}"))
            for shard, own in enumerate(spans)
        ]
        docs, uses = phrases["docs"].copy(), phrases["uses"].copy()
        packs = []
        for encoded in self.tasks.results("Listing phrases", futures):
            packs.append(self.writer.keep(encoded.pack))
            docs[encoded.copied] -= encoded.copied_counts[:, 0]
            uses[encoded.copied] -= encoded.copied_counts[:, 1]
        self._write("originals", {"docs": docs, "uses": uses})
        return packs

    def _write(self, name: str, arrays: dict[str, Array]) -> Pack:
        return self.writer.keep(write_pack(self.writer.path(name), arrays))

    def finish(
        self, tokenized: list[Tokenized], fields: Callable[[], Fields], layout: dict[str, Any]
    ) -> None:
        """Steps 2 and 3, and the commit. `fields` gives a row for each of the shards' documents."""
        writer, tasks, per_doc = self.writer, self.tasks, len(layout["text"])
        hashes = [shard.pack["field_hashes"] for shard in tokenized]
        documents = tasks.start(_write_documents, fields, np.concatenate(hashes), writer.path)
        merged = merge_vocabularies(tokenized)
        maps = [self._write(f"terms-{shard}", own) for shard, own in enumerate(merged.maps)]
        packs = [[shard.pack, own] for shard, own in zip(tokenized, maps, strict=True)]
        shards = Shards(packs, [len(own) // per_doc for own in hashes], per_doc)
        n_words = int(merged.uses[1:].sum())
        threshold = self.plan.threshold(sum(shards.sizes), n_words)
        language = self.plan.language or language_of(merged)
        vocabulary = tasks.start(
            write_vocabulary, merged, max(threshold), language, writer.path("vocabulary")
        )

        ranges = self._count(shards, merged, threshold)
        phrases = tasks.start(_write_phrases, ranges, len(merged.uses), writer.path("phrases"))
        del ranges
        described, ranked, field_pack = documents.result()
        spans = find_copies(tasks, shards, ranked["ranks"])
        for pack in (ranked, field_pack, vocabulary.result(), phrases.result()):
            writer.keep(pack)
        lists = self._encode(shards, spans, phrases.result())

        settings = {"language": language, **threshold._asdict(), "max_words": self.plan.max_words}
        entries = [
            {"docs": size, "packs": [pack.name for pack in (*own, listed)]}
            for size, own, listed in zip(shards.sizes, packs, lists, strict=True)
        ]
        sizes = {"words": n_words, "skipped": self.skipped, "shards": entries}
        writer.commit({"settings": settings | layout, **described, **sizes})


def build_index(collection: Collection, plan: Plan, writer: Writer, tasks: Tasks) -> None:
    build, layout = Build(plan, writer, tasks), collection.layout
    shards, tables = build.tokenize(collection)
    build.finish(
        shards, functools.partial(typed_fields, tables, layout.date_order), layout.settings()
    )
