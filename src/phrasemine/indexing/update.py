"""Adding and removing documents. Untouched shards are kept, and steps 2 and 3 run again."""

import dataclasses
import functools
import itertools
from typing import Any

import numpy as np
import polars as pl

from phrasemine.indexing.identity import check_same_ids, identified, whole_ids
from phrasemine.indexing.merging import merged
from phrasemine.indexing.pipeline import Build, rows_as_read
from phrasemine.indexing.plan import Plan
from phrasemine.indexing.tasks import Tasks
from phrasemine.indexing.tokenize import Tokenized, reopened, retokenized, tokenized_rows
from phrasemine.read.collection import Known, open_addition
from phrasemine.read.documents import Schema
from phrasemine.read.fields import Fields, Values, fields_of, typed_columns
from phrasemine.read.files import ReadOptions
from phrasemine.read.ids import check_distinct, with_origins
from phrasemine.read.missing import trimmed
from phrasemine.read.pieces import ORIGIN, ROW
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.store.folder import Writer
from phrasemine.store.shards import batches, text_keys
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.text import texts_of
from phrasemine.text.scan import TOKENIZER

_SMALL_SHARD_WORDS = 100_000
_MOST_SMALL_SHARDS = 8
_WORD_BYTES = 6


def _as_given(fields: Fields, generated: int) -> tuple[Fields, int]:
    """A task that any executor can pickle."""
    return fields, generated


class Update:
    def __init__(self, snapshot: Snapshot, writer: Writer, tasks: Tasks) -> None:
        self.snapshot, settings = snapshot, snapshot.manifest["settings"]
        self._schema = Schema.of(settings)
        self._kinds = {name: field.type for name, field in snapshot.fields.items()}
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
        self._build.unknown_sources_before = snapshot.manifest["unknown_sources_before"]
        self._build.field_sources = snapshot.manifest["field_sources"]

    def _remaining(self, kept: Array) -> tuple[list[Tokenized], Array]:
        """The shards of the kept documents, and those documents in the shards' order.

        A shard that loses a document is written again. Small ones are joined, once they are many.
        """
        shards, build = self.snapshot.shards, self._build
        members = [
            np.flatnonzero(kept[first:end]) + first
            for first, end in itertools.pairwise(shards.doc_starts)
        ]
        small = [0 < shards.doc_words[docs].sum() < _SMALL_SHARD_WORDS for docs in members]
        joined = [docs for docs, is_small in zip(members, small, strict=True) if is_small]
        if len(joined) <= _MOST_SMALL_SHARDS:
            joined = []
        futures, order = [], []
        is_current = self.snapshot.manifest["tokenizer"] == TOKENIZER
        for shard, docs in enumerate(members):
            if len(docs) and not (joined and small[shard]):
                order.append(docs)
                if len(docs) == shards.sizes[shard] and is_current:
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

    def _finish(
        self,
        kept: Array,
        added: list[Tokenized],
        new: Fields,
        generated: int,
        attached: pl.DataFrame,
    ) -> None:
        self._build.reordered = self.snapshot.manifest["reordered"] or not kept.all()
        patches, targets = self._attachments(attached, new.conventions)
        remaining, order = self._remaining(kept)
        fields = merged(self.snapshot, order, new, patches, targets)
        self._build.finish(
            remaining + added, functools.partial(_as_given, fields, generated), self._schema
        )

    def _attachments(
        self, rows: pl.DataFrame, conventions: dict[str, str]
    ) -> tuple[dict[str, Values], pl.Series]:
        """The fields of rows that have no text, and each document's row among them or null."""
        snapshot = self.snapshot
        if rows.is_empty():
            return {}, pl.Series(dtype=pl.Int64)
        rows = with_origins(rows.with_columns(pl.col("id").str.strip_chars()))
        check_distinct(rows)
        numbers = pl.int_range(len(rows), eager=True)
        own, whole = (
            ids.replace_strict(rows["id"], numbers, default=None)
            for ids in (snapshot.ids, whole_ids(snapshot))
        )
        targets = own.fill_null(whole)
        for name in snapshot.text_fields:
            given = rows[name].str.strip_chars().replace("", None).gather(own)
            docs = given.is_not_null().arg_true().to_numpy().astype(np.int64)
            if (texts_of(snapshot, name, docs).str.strip_chars() != given.drop_nulls()).any():
                raise PhrasemineError(
                    f"Some rows change the {name} of a document and lack its "
                    f"{snapshot.text_fields[-1]}. A text is replaced whole, so give all of it."
                )
        columns = rows.drop("id", ORIGIN, ROW, *snapshot.text_fields)
        values, shown = typed_columns(columns, self._schema, self._kinds, conventions)
        conventions |= shown
        return values, targets

    def _are_retitled(self, rows: pl.DataFrame) -> Array:
        """Which rows with an empty text change the title of a document that has only a title.

        Such a row is the whole of its document, and replaces it.
        """
        snapshot = self.snapshot
        *titles, body = snapshot.text_fields
        is_retitled = np.zeros(len(rows), np.bool_)
        if not titles or self._schema.split or rows.is_empty():
            return is_retitled
        numbers = pl.int_range(snapshot.n_docs, eager=True)
        docs = rows["id"].str.strip_chars().replace_strict(snapshot.ids, numbers).to_numpy()
        for name in titles:
            differs = trimmed(rows[name]) != texts_of(snapshot, name, docs).str.strip_chars()
            is_retitled |= differs.fill_null(False).to_numpy()
        had_no_body = trimmed(texts_of(snapshot, body, docs)).is_null()
        return is_retitled & (had_no_body & rows[body].is_not_null()).to_numpy()

    def _read(
        self, source: Any, reading: ReadOptions, same_ids: str | None
    ) -> tuple[list[Tokenized], pl.DataFrame]:
        """The shards of a source's documents, and its rows that only give fields to known ones."""
        snapshot = self.snapshot
        build = self._build
        ids = pl.concat([snapshot.ids, whole_ids(snapshot)]).unique()
        opener = functools.partial(open_addition, self._schema, Known(ids, list(snapshot.fields)))
        may_get_fields = None if same_ids == "add" else ids
        shards, _, textless = build.tokenize(source, opener, reading, may_get_fields)
        is_retitled = self._are_retitled(textless)
        if is_retitled.any():
            shard = tokenized_rows(textless.filter(is_retitled), self._schema, build.shard_paths())
            build.writer.keep(shard.pack)
            shards.append(shard)
        return shards, textless.filter(~is_retitled)

    def _check_targets(self, attached: pl.DataFrame, is_replaced: Array, opened: Snapshot) -> None:
        """Refuse to change a document twice, or one that is not what the user has seen."""
        snapshot = self.snapshot
        given = attached.get_column("id", default=snapshot.ids.clear())
        named = given.str.strip_chars().implode()
        gets_fields = (snapshot.ids.is_in(named) | whole_ids(snapshot).is_in(named)).to_numpy()
        if len(twice := whole_ids(snapshot).filter(gets_fields & is_replaced)):
            raise PhrasemineError(
                f"The id {twice[0]!r} is repeated: one row replaces its document, and another "
                "gives it fields. Add the texts first, and then the fields. Nothing was changed."
            )
        opened.check_unchanged(snapshot.ids.filter(gets_fields | is_replaced), snapshot)

    def _no_documents(self) -> Fields:
        snapshot = self.snapshot
        conventions = dict(snapshot.manifest["conventions"])
        return Fields(snapshot.ids.clear(), {}, snapshot.origins.clear(), conventions)

    def add(
        self,
        source: Any,
        reading: ReadOptions,
        same_ids: str | None,
        opened: Snapshot,
        **asked: Any,
    ) -> tuple[int, int, int]:
        """Return how many documents were added, replaced and given fields.

        `opened` is the state that the user has seen, and `asked` has the settings of the schema
        that they gave.
        """
        check_same_ids(same_ids)
        snapshot = self.snapshot
        given = {name: value for name, value in asked.items() if value}
        schema = self._schema = dataclasses.replace(self._schema, **given)
        old_ids = whole_ids(snapshot)
        shards, attached = self._read(source, reading, same_ids)
        new = self._no_documents()
        generated = snapshot.manifest["generated"]
        is_replaced = np.zeros(snapshot.n_docs, np.bool_)
        n_replacing = 0
        if shards:
            keys = text_keys([shard.pack.reopened() for shard in shards], len(schema.text))
            rows = rows_as_read(shards)
            if schema.split and rows["id"].is_in(snapshot.ids.implode()).any():
                raise PhrasemineError(
                    "These are paragraphs of the index. Add whole documents, which replace their "
                    "paragraphs."
                )
            rows, generated = identified(snapshot, rows, keys, attached, same_ids)
            new = fields_of(rows, schema, self._kinds, new.conventions)
            is_replaced = old_ids.is_in(rows["id"].implode()).to_numpy()
            n_replacing = int(rows["id"].is_in(old_ids.implode()).sum())
        self._check_targets(attached, is_replaced, opened)
        sheets = with_origins(attached)[ORIGIN].drop_nulls().unique()
        self._build.field_sources = sorted({*self._build.field_sources, *sheets})
        self._finish(~is_replaced, shards, new, generated, attached)
        return len(new.ids) - n_replacing, n_replacing, len(attached)

    def remove(self, mask: Array) -> int:
        if mask.any():
            generated = self.snapshot.manifest["generated"]
            self._finish(~mask, [], self._no_documents(), generated, pl.DataFrame())
        return int(mask.sum())
