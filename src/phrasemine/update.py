"""Adding and removing documents. Untouched shards are kept, and steps 2 and 3 run again."""

import dataclasses
import functools
import itertools
from typing import Any

import numpy as np
import polars as pl

from phrasemine import notes
from phrasemine.counts.streams import batches
from phrasemine.errors import PhrasemineError
from phrasemine.field_names import find
from phrasemine.indexing.pipeline import Build, fields_as_read
from phrasemine.indexing.plan import Plan
from phrasemine.indexing.tasks import Tasks
from phrasemine.indexing.tokenize import Tokenized, reopened, retokenized
from phrasemine.kernels import Array
from phrasemine.options import Query
from phrasemine.query.slices import slice_of
from phrasemine.read.collection import open_addition
from phrasemine.read.documents import Schema
from phrasemine.read.field_types import typed
from phrasemine.read.files import Reading
from phrasemine.read.ids import Fields
from phrasemine.read.plain_columns import stack
from phrasemine.store.fields import type_of
from phrasemine.store.folder import Writer
from phrasemine.store.snapshot import Snapshot

_SMALL_SHARD_WORDS, _MOST_SMALL_SHARDS, _WORD_BYTES = 100_000, 8, 6


class Update:
    def __init__(self, snapshot: Snapshot, writer: Writer, tasks: Tasks) -> None:
        self._snapshot, settings = snapshot, snapshot.manifest["settings"]
        self._schema = Schema.of(settings)
        plan = Plan(
            snapshot.min_docs,
            snapshot.max_words,
            snapshot.language,
            snapshot.layout,
            settings["min_uses"],
        )
        numbers = (int(packs[0].name.partition("-")[2]) for packs in snapshot.shards.packs)
        self._build = Build(plan, writer, tasks, max(numbers) + 1)
        self._build.skipped = snapshot.manifest["skipped"]

    def _remaining(self, kept: Array) -> tuple[list[Tokenized], Array]:
        """The shards of the kept documents, and those documents in the shards' order.

        A shard that loses a document is written again. Small ones are joined, once they are many.
        """
        shards, build = self._snapshot.shards, self._build
        members = [
            np.flatnonzero(kept[first:end]) + first
            for first, end in itertools.pairwise(shards.doc_starts)
        ]
        small = [0 < shards.doc_words[docs].sum() < _SMALL_SHARD_WORDS for docs in members]
        joined = [docs for docs, is_small in zip(members, small, strict=True) if is_small]
        if len(joined) <= _MOST_SMALL_SHARDS:
            joined = []
        futures, order = [], []
        for shard, docs in enumerate(members):
            if len(docs) and not (joined and small[shard]):
                order.append(docs)
                if len(docs) == shards.sizes[shard]:
                    scratch = build.writer.scratch(f"kept-{shard}")
                    futures.append(build.tasks.start(reopened, shards.packs[shard][0], scratch))
                else:
                    alone = shards.only(shard), docs - shards.doc_starts[shard]
                    futures.append(build.tasks.start(retokenized, *alone, build.shard_paths()))
        words = build.tasks.budget.shard_bytes() // _WORD_BYTES + 1
        for docs in batches(shards, np.concatenate(joined), words) if joined else ():
            order.append(docs)
            futures.append(build.tasks.start(retokenized, shards, docs, build.shard_paths()))
        remaining = list(build.tasks.results("Reading the index", futures))
        for shard_kept in remaining:
            build.writer.keep(shard_kept.pack)
        return remaining, np.concatenate([*order, np.zeros(0, np.int64)])

    def _finish(self, kept: Array, added: list[Tokenized], new: Fields) -> None:
        remaining, order = self._remaining(kept)
        old = self._snapshot.fields
        before = pl.DataFrame([field.column.gather(order) for field in old.values()])
        for column in new.table:
            field = old.get(find(column.name, old) or "")
            if (
                field
                and field.type in ("number", "date")
                and type_of(column) != field.type
                and column.count()
            ):
                raise PhrasemineError(
                    f"The field {field.name} holds {field.type}s, and not all of the new values "
                    f"are {field.type}s. Mend them, or index everything again. Nothing was added."
                )

        def settled(column: pl.Series) -> pl.Series:
            """It is typed again only if it is new, or the two parts differ in precision."""
            kind = old[column.name].column.dtype if column.name in old else None
            if kind is not None and not column.count():  # it keeps its type for later documents
                return pl.repeat(None, len(column), dtype=kind, eager=True).alias(column.name)
            return column if column.dtype == kind else typed(column, self._schema.date_order)

        fields = list(map(settled, stack([before, new.table]).drop("id")))
        if fresh := [name for name in new.table.columns if not find(name, old)]:
            notes.warn(f"The index had no such field before: {', '.join(fresh[:20])}.")
        ids = pl.concat([before["id"], new.table["id"]])
        table = pl.DataFrame([ids, *fields])
        self._build.finish(
            remaining + added, functools.partial(Fields, table, *new[1:]), self._schema
        )

    def add(self, source: Any, reading: Reading, date_order: str | None, skip_errors: bool) -> int:
        """Return how many documents were added, those that replace others included."""
        snapshot = self._snapshot
        schema = self._schema = dataclasses.replace(
            self._schema, date_order=date_order or self._schema.date_order, skip_errors=skip_errors
        )
        added, _ = self._build.tokenize(
            source, functools.partial(open_addition, schema, list(snapshot.fields)), reading
        )
        as_written = [name for name, field in snapshot.fields.items() if field.type == "category"]
        new = fields_as_read(
            added,
            schema.date_order,
            snapshot.manifest["generated"],
            as_written,
            snapshot.manifest["conventions"],
        )
        old_ids, new_ids = snapshot.ids, new.table["id"]
        if schema.split and new_ids.str.replace(r"#\d+$", "").is_in(old_ids.implode()).any():
            raise PhrasemineError(
                "These are paragraphs of the index. Add whole documents, which replace their "
                "paragraphs."
            )
        if schema.split:  # a document replaces all its old paragraphs
            old_ids, new_ids = (ids.str.replace(r"#\d+$", "") for ids in (old_ids, new_ids))
        self._finish(~old_ids.is_in(new_ids.implode()).to_numpy(), added, new)
        return len(new.table)

    def remove(self, query: Query) -> int:
        found = slice_of(self._snapshot, query)
        if found.may_be_slip:
            raise PhrasemineError(
                "Nothing was removed. Write AND, OR and NOT in capitals, or in quotes as words."
            )
        mask = found.noted().mask
        if mask.all():
            raise PhrasemineError(
                "That would remove every document. Delete the index's folder instead."
            )
        manifest = self._snapshot.manifest
        nothing = pl.DataFrame(schema={"id": pl.String})
        if mask.any():
            self._finish(~mask, [], Fields(nothing, manifest["generated"], manifest["conventions"]))
        return int(mask.sum())
