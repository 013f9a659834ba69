"""One committed state of an index, with each part opened when it is first needed."""

import sys
from collections.abc import Callable, Hashable
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from phrasemine.errors import PhrasemineError
from phrasemine.field_names import named
from phrasemine.kernels import Array
from phrasemine.store.fields import Field
from phrasemine.store.folder import open_packs
from phrasemine.store.shards import Shards
from phrasemine.store.vocabulary import Vocabulary
from phrasemine.text.languages import ENGLISH, NAMES
from phrasemine.trie import Trie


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
            name: Field(name, kind, self.packs["fields"]) for name, kind in self.manifest["fields"]
        }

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

    @property
    def ranks(self) -> Array:
        """Each document's place in an order that looks random, but only its text and id decide."""
        return self.packs["documents"]["ranks"]

    def needs_english(self, feature: str) -> None:
        if self.language != ENGLISH:
            raise PhrasemineError(
                f"{feature} needs English, and this text is in {NAMES[self.language].title()}. "
                "If that is wrong, index it with --language en."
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
