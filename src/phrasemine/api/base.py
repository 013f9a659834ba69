"""What every group of an index's methods shares."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.locations import location, storage_errors
from phrasemine.runtime.types import FilePath

if TYPE_CHECKING:
    import polars as pl

    from phrasemine.store.snapshot import Snapshot


def source_of(source: Any, texts: Iterable[str] | None) -> Any:
    if (source is None) == (texts is None):
        raise PhrasemineError("Pass either a source or texts=[...].")
    if texts is None:
        return source
    if not isinstance(texts, Iterable):
        raise PhrasemineError(f"texts must be a list of strings, not {texts!r:.100}.")
    return ({"text": one} for one in ([texts] if isinstance(texts, str) else texts))


class IndexBase:
    def __init__(self, path: FilePath) -> None:
        from phrasemine.store.snapshot import Snapshot

        self.path = location(path).absolute()  # so that a change of folder changes nothing
        with storage_errors([self.path]):
            self._snapshot = Snapshot(self.path)

    @property
    def _url(self) -> Path:
        return self.path

    def _reopen(self) -> None:
        from phrasemine.store.snapshot import latest

        self._snapshot = latest(self.path)

    def _field_saver(
        self, name: str | None, force: bool
    ) -> Callable[[Callable[[], pl.DataFrame]], None]:
        """Checks a field's name before the work. What it returns saves a table of id and value."""
        if name is None:
            return lambda values: None
        from phrasemine.store.new_field import check_name, with_field

        check_name(self._snapshot, name, force=force)

        def keep(values: Callable[[], pl.DataFrame]) -> None:
            self._snapshot = with_field(self._snapshot, name, values(), force=force)

        return keep

    def __len__(self) -> int:
        return self._snapshot.n_docs

    def __repr__(self) -> str:
        return f"<phrasemine.Index of {len(self):,} documents at {self.path}>"


def snapshot_of(index: IndexBase | FilePath) -> Snapshot:
    """For an option that takes an index or its path."""
    return (index if isinstance(index, IndexBase) else IndexBase(index))._snapshot
