"""The methods that look after an index and its documents."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from phrasemine.api import options as opt
from phrasemine.api.added import Added
from phrasemine.api.base import Opened, source_of
from phrasemine.api.command import checked, public
from phrasemine.runtime import notes

if TYPE_CHECKING:
    import polars as pl

    from phrasemine.indexing.update import Update
    from phrasemine.runtime.progress import Progress


class Keeping(Opened):
    def info(self) -> dict[str, Any]:
        """Show the contents and settings."""
        return self._snapshot.summary()

    @checked
    def check(self) -> dict[str, int]:
        """Verify every file."""
        from phrasemine.store.check import check

        return check(self.path)

    @public
    def export(
        self, query: opt.Slice = "*", *, typed: opt.Typed = False, k: opt.Limit = None
    ) -> pl.DataFrame:
        """Give the documents back, with every field as it was written."""
        from phrasemine.query.slices import slice_of
        from phrasemine.read.fields import as_written
        from phrasemine.store.text import stored_documents

        opt.check_if_given(1, k=k)
        snapshot = self._snapshot
        docs = slice_of(snapshot, query).noted().docs[:k]
        if typed:
            return stored_documents(snapshot, docs)
        return stored_documents(snapshot, docs, as_written)

    @contextlib.contextmanager
    def _updating(self, *resources: Any) -> Iterator[Update]:
        from phrasemine.indexing.tasks import running
        from phrasemine.indexing.update import Update
        from phrasemine.store.folder import writing
        from phrasemine.store.snapshot import Snapshot

        with writing(self.path, force=True) as writer, running(*resources) as tasks:
            # Another writer may have committed since this object was opened.
            yield Update(Snapshot(self.path), writer, tasks)
            self._snapshot = Snapshot(self.path)

    @public
    def add(
        self,
        source: Any = None,
        *,
        texts: Iterable[str] | None = None,
        same_ids: opt.SameIds = None,
        date_order: opt.DateOrder = None,
        decimal: opt.Decimal = None,
        read_as: opt.ReadAs = None,
        header: opt.Header = None,
        encoding: opt.Encoding = None,
        skip_errors: opt.SkipErrors = False,
        memory: opt.Memory = None,
        scheduler: opt.Scheduler = None,
        executor: Any = None,
        progress: Progress | bool | None = None,
    ) -> Added:
        """Add documents, replace known ones, or give fields to them."""
        from phrasemine.read.files import Reading

        reading = Reading(read_as, header, encoding)
        with self._updating(executor, scheduler, memory, progress) as update:
            asked = {"date_order": date_order, "decimal": decimal, "skip_errors": skip_errors}
            added = update.add(source_of(source, texts), reading, same_ids, **asked)
        notes.inform(f"{added.sentence()} The index has {len(self):,}.")
        return added

    @public
    def remove(
        self,
        query: opt.Slice,
        *,
        memory: opt.Memory = None,
        scheduler: opt.Scheduler = None,
        executor: Any = None,
        progress: Progress | bool | None = None,
    ) -> int:
        """Remove the documents that match, and return how many."""
        with self._updating(executor, scheduler, memory, progress) as update:
            return update.remove(query, self._snapshot)
