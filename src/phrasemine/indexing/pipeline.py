"""The build: three steps of independent tasks, then one commit."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from phrasemine.indexing.count import count_part, levels_in, parts_of, send_records
from phrasemine.indexing.encode import encode_shard, write_originals
from phrasemine.indexing.exchange import CopiedSpans, find_copies
from phrasemine.indexing.layouts import LAYOUTS
from phrasemine.indexing.plan import Plan, Threshold
from phrasemine.indexing.staging import Opener, collection_of
from phrasemine.indexing.tasks import Tasks
from phrasemine.indexing.tokenize import Paths, Tokenized, tokenize_shard
from phrasemine.indexing.vocabulary import TERM_BYTES, merge_vocabularies, write_vocabulary
from phrasemine.read.collection import open_collection
from phrasemine.read.documents import Schema, note_skipped
from phrasemine.read.fields import Fields, fields_of
from phrasemine.read.files import ReadOptions
from phrasemine.read.ids import check_distinct, suggest_ids, with_generated, with_origins
from phrasemine.read.pieces import Piece
from phrasemine.read.plain_columns import stack
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import GOLDEN
from phrasemine.runtime.memory import Zeros, machine_bytes
from phrasemine.runtime.threads import in_order
from phrasemine.store.fields import type_of, write_columns
from phrasemine.store.folder import Writer, allow_open_files
from phrasemine.store.pack import Pack, write_pack
from phrasemine.store.shards import Shards
from phrasemine.text.scan import TOKENIZER
from phrasemine.text.trie import PHRASE, PHRASE_BYTES, trie_of

_MAPPED_WORD_BYTES = 16  # with less memory for each word, gathering would keep reading the disk


# Gives a row for each document, and the highest number that a generated id has had.
type FieldsTask = Callable[[], tuple[Fields, int]]


def rows_as_read(shards: list[Tokenized]) -> pl.DataFrame:
    return with_origins(stack([shard.scratch.table("fields") for shard in shards]))


def _fields_of_build(shards: list[Tokenized], schema: Schema) -> tuple[Fields, int]:
    table = rows_as_read(shards)
    suggest_ids(table)
    table, generated = with_generated(table, 0)
    check_distinct(table)
    return fields_of(table, schema, {}, {}), generated


def _write_documents(
    typed: FieldsTask, shards: list[Pack], path: Callable[[str], Path]
) -> tuple[dict[str, Any], Pack, list[Pack]]:
    """What the manifest says of the fields, the pack of the documents' ranks, and the fields'."""
    (ids, values, origins, conventions), generated = typed()
    fields = pl.DataFrame([ids, *(own.on_one_clock().alias(name) for name, own in values.items())])
    packs = [write_columns(path("fields"), fields)]
    if written := [own.written.alias(name) for name, own in values.items() if own.written.count()]:
        packs.append(write_columns(path("written"), written))
    if origins["file"].count():
        packs.append(write_columns(path("origins"), origins))
    hashes = np.concatenate([pack.reopened()["field_hashes"] for pack in shards])
    rank_keys = np.zeros(len(fields), np.int64)
    for column in hashes.reshape(len(fields), -1).T:
        rank_keys = (rank_keys ^ column) * GOLDEN
    order = fields.select(pl.arg_sort_by(pl.Series(rank_keys), "id")).to_series().to_numpy()
    ranks = np.empty(len(fields), np.uint32)
    ranks[order] = np.arange(len(fields))
    return (
        {
            "fields": [(column.name, type_of(column)) for column in fields],
            "generated": generated,
            "conventions": conventions,
        },
        write_pack(path("documents"), {"ranks": ranks}),
        packs,
    )


def _write_phrases(parts: list[Pack], n_terms: int, zeros: Zeros, path: Path) -> Pack:
    allow_open_files(len(parts))
    levels = [list(levels_in(pack.reopened())) for pack in parts]
    return write_pack(path, trie_of(levels, n_terms, zeros)._asdict())


class Build:
    def __init__(self, plan: Plan, writer: Writer, tasks: Tasks, first_shard: int = 0) -> None:
        self.plan = plan
        self.writer = writer
        self.tasks = tasks
        self._shard_numbers = itertools.count(first_shard)
        self.skipped = 0
        self.unknown_sources_before: float | None = None
        self.reordered = False  # a mask of the source's rows would not fit the documents
        self.field_sources: list[str] = []  # the files that gave fields to known documents

    def _paths(self, name: str) -> Paths:
        return self.writer.path(name), self.writer.scratch(name)

    def shard_paths(self) -> Paths:
        return self._paths(f"words-{next(self._shard_numbers)}")

    def _shards_of(self, pieces: Iterable[Piece]) -> Iterator[tuple[list[Piece], Paths]]:
        shard: list[Piece] = []
        size = before = 0
        least = LAYOUTS[self.plan.layout].least_shard_bytes
        for piece in pieces:
            self.tasks.progress("Reading", piece.done)
            shard.append(piece)
            size += piece.size
            wanted = self.tasks.budget.shard_bytes(before, self.tasks.width, least)
            if size >= 0.9 * wanted:  # pieces are cut roughly
                yield shard, self.shard_paths()
                shard, size, before = [], 0, before + size
        yield shard, self.shard_paths()

    def tokenize(
        self, source: Any, opener: Opener, reading: ReadOptions, known_ids: pl.Series | None = None
    ) -> tuple[list[Tokenized], Schema, pl.DataFrame]:
        """Step 1. It also gives the rows that have no text and name known documents."""
        collection = collection_of(source, opener, reading, self.tasks, self.writer.scratch)
        shards = []
        attached = []
        broken = []
        task = functools.partial(tokenize_shard, collection.schema, known_ids)
        work = self._shards_of(collection.pieces)
        for shard, rows, skipped in in_order(self.tasks.start, task, work, self.tasks.width):
            attached.append(rows)
            broken += skipped
            if shard:
                self.writer.keep(shard.pack)
                shards.append(shard)
        self.tasks.progress("Reading", 1)
        self.skipped += len(broken)
        note_skipped(broken)
        if empty := sum(shard.n_empty for shard in shards):
            mined = " or ".join(collection.schema.text)
            notes.inform(f"No word stands in the {mined} of {notes.plural(empty, 'document')}.")
        if not shards and not any(map(len, attached)):
            raise PhrasemineError("The source holds no documents.")
        return shards, collection.schema, stack(attached)

    def _count(self, shards: Shards, merged: Pack, threshold: Threshold) -> list[Pack]:
        """Step 2."""
        tasks = self.tasks
        scratch = self.writer.scratch
        max_words = self.plan.max_words
        uses, budget = merged["uses"], tasks.budget
        total = int(uses.sum())
        parts = parts_of(uses, budget.range_uses(total, max_words), budget.longest_range(max_words))
        sources: list[Any] = [shards] * len(parts)
        sent = []
        if tasks.are_remote or total * _MAPPED_WORD_BYTES > machine_bytes():
            settings = (parts, merged, max(threshold), max_words)
            started = [
                tasks.start(send_records, shards.only(n), first, *settings, scratch(f"records-{n}"))
                for n, first in enumerate(shards.doc_starts[:-1])
            ]
            sent = list(tasks.results("Exchanging", started))
            sources = [[(pack, at[n : n + 2]) for pack, at in sent] for n in range(len(parts))]
        task = functools.partial(
            count_part, merged=merged, threshold=threshold, max_words=max_words
        )
        paths = [scratch(f"levels-{number}") for number in range(len(parts))]
        counted = tasks.each("Counting", task, sources, parts, paths)
        for pack, _ in sent:
            pack.path.unlink()
        return counted

    def _encode(
        self, shards: Shards, copied_spans: list[CopiedSpans], phrases: Pack, zeros: Zeros
    ) -> list[Pack]:
        """Step 3."""
        task = functools.partial(encode_shard, phrases, self.plan)
        numbers = range(len(shards))
        started = [
            self.tasks.start(task, shards.only(n), copied_spans[n], self._paths(f"lists-{n}"))
            for n in numbers
        ]
        lists, copies = [], []
        for listed, copied in self.tasks.results("Listing phrases", started):
            lists.append(self.writer.keep(listed))
            copies.append(copied)
        path = self.writer.path("originals")
        self.writer.keep(self.tasks.start(write_originals, phrases, copies, zeros, path).result())
        return lists

    def _zeros_for(self, counted: list[Pack]) -> Zeros:
        n_phrases = sum(pack.entry["arrays"]["last"]["shape"][0] for pack in counted)
        if n_phrases >= PHRASE:
            raise PhrasemineError(f"There are over {PHRASE:,} frequent phrases. Raise `min_docs=`.")
        return self.tasks.budget.zeros(n_phrases * PHRASE_BYTES, self.writer.local_folder)

    def finish(self, tokenized: list[Tokenized], fields: FieldsTask, schema: Schema) -> None:
        """Steps 2 and 3, and the commit. `fields` gives a row for each of the shards' documents."""
        writer = self.writer
        tasks = self.tasks
        per_doc = len(schema.text)
        allow_open_files(4 * len(tokenized))
        words = [shard.pack for shard in tokenized]
        documents = tasks.start(_write_documents, fields, words, writer.path)
        merging = (tasks.budget.units(TERM_BYTES), writer.path, writer.scratch("merged"))
        merged, maps = tasks.start(merge_vocabularies, tokenized, *merging).result()
        packs = [[pack, writer.keep(own)] for pack, own in zip(words, maps, strict=True)]
        shards = Shards(packs, [shard.n_fields // per_doc for shard in tokenized], per_doc)
        n_words = int(merged["uses"][1:].sum())
        threshold = self.plan.threshold(sum(shards.sizes), n_words)
        vocabulary = tasks.start(
            write_vocabulary, merged, max(threshold), self.plan.language, writer.path("vocabulary")
        )

        counted = self._count(shards, merged, threshold)
        zeros = self._zeros_for(counted)
        n_terms = len(merged["uses"])
        phrases = tasks.start(_write_phrases, counted, n_terms, zeros, writer.path("phrases"))
        described, ranked, field_packs = documents.result()
        copied_spans = find_copies(tasks, shards, ranked["ranks"], writer.scratch)
        terms, language = vocabulary.result()
        for pack in (ranked, *field_packs, terms, phrases.result()):
            writer.keep(pack)
        lists = self._encode(shards, copied_spans, phrases.result(), zeros)

        settings = {"language": language, **threshold._asdict(), "max_words": self.plan.max_words}
        entries = [
            {"docs": size, "packs": [pack.name for pack in (*own, listed)]}
            for size, own, listed in zip(shards.sizes, packs, lists, strict=True)
        ]
        sizes = {"words": n_words, "skipped": self.skipped, "shards": entries}
        writer.commit(
            {
                "settings": settings | {"layout": self.plan.layout} | schema.settings(),
                "tokenizer": TOKENIZER,
                "reordered": self.reordered,
                "unknown_sources_before": self.unknown_sources_before,
                "field_sources": self.field_sources,
                **described,
                **sizes,
            }
        )


def build_index(source: Any, asked: Schema, reading: ReadOptions, build: Build) -> None:
    shards, schema, _ = build.tokenize(source, functools.partial(open_collection, asked), reading)
    build.finish(shards, functools.partial(_fields_of_build, shards, schema), schema)
