"""One committed state of an index, with each part opened when it is first needed."""

import sys
from collections.abc import Callable, Hashable
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from phrasemine.lang.languages import ENGLISH, NAMES
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.store.field_names import named
from phrasemine.store.fields import Field, column_in
from phrasemine.store.folder import open_packs, read_manifest
from phrasemine.store.shards import Shards
from phrasemine.store.vocabulary import Vocabulary
from phrasemine.text.trie import Trie


class Snapshot:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest, self.packs = open_packs(folder)
        settings = self.manifest["settings"]
        self.language: str = settings["language"]
        self.min_docs: int = settings["min_docs"]
        self.max_words: int = settings["max_words"]
        self.layout: str = settings["layout"]
        self.text_fields: list[str] = settings["text"]
        self.n_docs: int = sum(shard["docs"] for shard in self.manifest["shards"])
        self.n_words: int = self.manifest["words"]
        self.most_prefix_terms = sys.maxsize  # a server lowers it
        self._derived: dict[Any, Any] = {}
        self.fields = {
            name: Field(name, kind, self.packs["fields"], self.packs.get("written"))
            for name, kind in self.manifest["fields"]
        }

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens the index for itself, in the state that it has by then."""
        return latest, (self.folder,)

    @cached_property
    def shards(self) -> Shards:
        shards = self.manifest["shards"]
        packs = [[self.packs[name] for name in shard["packs"]] for shard in shards]
        return Shards(packs, [shard["docs"] for shard in shards], len(self.text_fields))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.packs["vocabulary"])

    @cached_property
    def trie(self) -> Trie:
        return Trie(*(self.packs["phrases"][name] for name in Trie._fields))

    def derived[Result](self, work: Callable[..., Result], *arguments: Hashable) -> Result:
        """The result of `work(snapshot, *arguments)`, kept for as long as the snapshot."""
        if (work, arguments) not in self._derived:
            self._derived[work, arguments] = work(self, *arguments)
        return self._derived[work, arguments]

    def totals(self, *, by_uses: bool, with_copies: bool) -> Array:
        """Each phrase's documents or uses in the whole collection."""
        return self.packs["phrases" if with_copies else "originals"]["uses" if by_uses else "docs"]

    @property
    def ids(self) -> pl.Series:
        return self.fields["id"].column

    @cached_property
    def origins(self) -> pl.DataFrame:
        """Each document's `file` and its `row` there; null where it came from no file."""
        if "origins" not in self.packs:
            return pl.DataFrame(schema={"file": pl.String, "row": pl.Int64}).clear(self.n_docs)
        return pl.DataFrame([column_in(self.packs["origins"], name) for name in ("file", "row")])

    def check_unchanged(self, ids: pl.Series, later: Snapshot) -> None:
        """Refuse ids that stand for other texts in a later state of the index."""
        if later.manifest == self.manifest:
            return
        before, after = (
            pl.DataFrame({"id": one.ids, "text": one.shards.text_keys}) for one in (self, later)
        )
        before = before.filter(pl.col("id").is_in(ids.implode()))
        both = before.join(after, "id")
        if (len(before) and both.is_empty()) or (both["text"] != both["text_right"]).any():
            raise PhrasemineError(
                f"The documents of {self.folder} have changed since it was opened, so nothing was "
                "written. Open it again."
            )

    @property
    def ranks(self) -> Array:
        """Each document's place in an order that looks random, but only its text and id decide."""
        return self.packs["documents"]["ranks"]

    def needs_english(self, feature: str) -> None:
        if self.language != ENGLISH:
            raise PhrasemineError(
                f"{feature} needs English, and this text is in {NAMES[self.language].title()}. "
                "If that is wrong, index it with `language='en'`."
            )

    def summary(self) -> dict[str, Any]:
        return {
            "path": str(self.folder),
            "docs": self.n_docs,
            "words": self.n_words,
            "skipped": self.manifest["skipped"],
            "terms": self.packs["vocabulary"].entry["arrays"]["uses_before"]["shape"][0] - 2,
            "phrases": self.packs["phrases"].entry["arrays"]["docs"]["shape"][0],
            **self.manifest["settings"],
            "fields": dict.fromkeys(self.text_fields, "text") | dict(self.manifest["fields"]),
            "shards": len(self.manifest["shards"]),
            "bytes": sum(pack.entry["size"] for pack in self.packs.values()),
            "format_version": self.manifest["version"],
        }

    def value_field(self, name: str) -> Field:
        stored = self.field_name(name)
        if stored not in self.fields:
            others = ", ".join(self.fields)
            raise PhrasemineError(f"The field {stored} is mined as text. Choose from: {others}.")
        return self.fields[stored]

    def field_name(self, name: str) -> str:
        """A field's name as stored, from the name in any case and with _ for a space."""
        known = [*self.text_fields, *self.fields]
        return named(name, known)


_latest: dict[Path, Snapshot] = {}


def latest(folder: Path) -> Snapshot:
    """The last committed state. The one last asked for is kept, with all that it has loaded."""
    known = _latest.get(folder)
    if known is None or known.manifest != read_manifest(folder):
        known = Snapshot(folder)
        _latest.clear()
        _latest[folder] = known
    return known
