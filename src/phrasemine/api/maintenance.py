"""The methods that look after an index and its documents."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from phrasemine.api import options
from phrasemine.api.added import Added
from phrasemine.api.base import IndexBase, source_of
from phrasemine.api.command import command, local_command, pm
from phrasemine.api.options import Option
from phrasemine.runtime import notes
from phrasemine.runtime.checks import check_if_given
from phrasemine.runtime.types import Query, Source

if TYPE_CHECKING:
    from phrasemine.indexing.update import Update


class Maintenance(IndexBase):
    def info(self) -> dict[str, Any]:
        """Show the contents and settings.

        Returns:
            The sizes, the fields with their types, and the settings of the build.

        Example:
            >>> index.info()["language"]
            'en'
        """
        return self._snapshot.summary()

    @local_command()
    def check(self) -> dict[str, int]:
        """Verify every file.

        Returns:
            How many files and bytes were verified. Damage raises PhrasemineError.

        Example:
            >>> sorted(index.check())
            ['bytes', 'files']
        """
        from phrasemine.store.check import check

        return check(self.path)

    @command(
        typed=Option("give numbers and dates as typed values, however they were written"),
        k=options.ALL_ROWS,
    )
    def export(self, query: Query = "*", *, typed: bool = False, k: int | None = None) -> pm.Table:
        """Give the documents back, with every field as it was written.

        Returns:
            The column id, the text and every field, with a row for each document.

        Example:
            >>> index.export("year:1790", k=1)["president"].item()
            'George Washington'
        """
        from phrasemine.query.slices import slice_of
        from phrasemine.read.fields import as_written
        from phrasemine.store.text import stored_documents

        check_if_given(1, k=k)
        snapshot = self._snapshot
        docs = slice_of(snapshot, query).noted().docs[:k]
        if typed:
            return pm.Table._of(stored_documents(snapshot, docs))
        return pm.Table._of(stored_documents(snapshot, docs, as_written))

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

    @command(
        same_ids=Option(
            "where row numbers or file names meet known ones: replace those, or add", "replace|add"
        )
    )
    def add(
        self,
        source: Source | None = None,
        *,
        texts: Iterable[str] | None = None,
        same_ids: str | None = None,
        date_order: str | None = None,
        decimal: str | None = None,
        read_as: str | None = None,
        header: int | None = None,
        encoding: str | None = None,
        skip_errors: bool = False,
        memory: int | str | None = None,
        scheduler: str | None = None,
        executor: Any = None,
        progress: pm.Progress | bool | None = None,
    ) -> Added:
        """Add documents, replace known ones, or give fields to them.

        Returns:
            The number of rows taken in, which also says how many were of each kind.

        Example:
            >>> notes = pm.build(texts=["No hot water."])
            >>> notes.add(texts=["A lovely view."])
            Added(added=1, replaced=0, attached=0)
        """
        from phrasemine.read.files import ReadOptions

        reading = ReadOptions(read_as, header, encoding)
        with self._updating(executor, scheduler, memory, progress) as update:
            asked = {"date_order": date_order, "decimal": decimal, "skip_errors": skip_errors}
            rows = source_of(source, texts)
            added = Added(*update.add(rows, reading, same_ids, self._snapshot, **asked))
        notes.inform(f"{added.sentence()} The index has {len(self):,}.")
        return added

    @command()
    def remove(
        self,
        query: Query,
        *,
        memory: int | str | None = None,
        scheduler: str | None = None,
        executor: Any = None,
        progress: pm.Progress | bool | None = None,
    ) -> int:
        """Remove the documents that match, and return how many.

        Returns:
            How many documents were removed.

        Example:
            >>> notes = pm.build(texts=["No hot water.", "A lovely view."])
            >>> notes.remove("water")
            1
        """
        from phrasemine.query.removal import to_remove

        with self._updating(executor, scheduler, memory, progress) as update:
            return update.remove(to_remove(update.snapshot, query, self._snapshot))
