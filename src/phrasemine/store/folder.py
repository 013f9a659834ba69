"""An index's folder: its manifest, its one writer, and the atomic commit.

Packs are never changed. A write adds packs under a new prefix, syncs them, and replaces the
manifest in one rename; only then are the packs that it no longer names removed.
"""

import contextlib
import errno
import functools
import json
import os
import platform
import re
import secrets
import sys
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import xxhash

from phrasemine.runtime import threads
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.locations import is_url
from phrasemine.store.migration import from_format_1
from phrasemine.store.pack import Pack, damaged, pack_path

FORMAT = "phrasemine"
VERSION = 2
MANIFEST = "manifest.json"
LOCK = "phrasemine.lock"
_URL_LOCK = "phrasemine.writer"
_OWN_FILE = re.compile(r"[0-9a-f]{8}-[a-z0-9-]+\.(pack|pending)")

type Manifest = dict[str, Any]


def _checksum(content: Manifest) -> str:
    return xxhash.xxh3_64_hexdigest(json.dumps(content, sort_keys=True).encode())


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        problem = "is not an index" if folder.exists() else "does not exist"
        raise PhrasemineError(f"{folder} {problem}. Make one with phrasemine index, or pm.build.")
    try:
        manifest = json.loads(content := path.read_bytes())
    except ValueError:
        raise damaged(path, "is not JSON") from None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise PhrasemineError(f"{folder} is not an index: its {MANIFEST} is another program's.")
    if manifest.get("version") not in range(1, VERSION + 1):
        raise PhrasemineError(
            f"{folder} has format version {manifest.get('version')}, and this phrasemine reads "
            f"up to version {VERSION}. Upgrade phrasemine."
        )
    if json.dumps(manifest).encode() != content or manifest.pop("xxh3", 0) != _checksum(manifest):
        raise damaged(path, "has been altered")
    return manifest if manifest["version"] == VERSION else from_format_1(manifest, path)


def is_index(folder: Path) -> bool:
    """A copy may lack the lock, which is an empty file."""
    return (folder / LOCK).exists() or (
        (folder / MANIFEST).is_file() and any(folder.glob("????????-vocabulary.pack"))
    )


def allow_open_files(count: int) -> None:
    """Each map holds its file open, and a process starts out allowed as few as 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < 2 * count + 200:
            wanted = 4 * count + 400
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (min(wanted, hard) if hard > 0 else wanted, hard)
            )


def open_packs(folder: Path) -> tuple[Manifest, dict[str, Pack]]:
    """The current snapshot, with every file mapped so that a later commit cannot disturb it."""
    while True:
        manifest = read_manifest(folder)
        entries = manifest["packs"].items()
        packs = {name: Pack(folder / entry["file"], entry) for name, entry in entries}
        allow_open_files(len(packs))
        try:
            for pack in () if is_url(folder) else packs.values():
                _ = pack.mapped
        except PhrasemineError, FileNotFoundError:
            if read_manifest(folder) == manifest:  # otherwise a commit came in between
                raise
        else:
            return manifest, packs


def sync(path: Path) -> None:
    if os.name == "nt" and path.is_dir():  # Windows cannot open a folder
        return
    handle = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(handle)
    except OSError as error:
        # Some network disks cannot sync a folder, and see to its entries themselves.
        if not (path.is_dir() and error.errno in (errno.EINVAL, errno.ENOTSUP)):
            raise
    finally:
        os.close(handle)


def _leave(path: Path) -> None:
    """A temporary index need not outlast a power cut, and a URL's store sees to that itself."""


class Writer:
    """Collects the packs of one snapshot, syncing each in the background as it arrives."""

    def __init__(self, folder: Path, syncing: ThreadPoolExecutor, durable: bool) -> None:
        self._sync = sync if durable and not is_url(folder) else _leave
        self._folder, self._syncing = folder, syncing
        self._prefix = secrets.token_hex(4)
        # Tasks can take these along. A scratch file goes when the write ends.
        self.path = functools.partial(pack_path, folder.absolute(), self._prefix)
        self.scratch = functools.partial(self.path, suffix="pending")
        self.local_folder = None if is_url(folder) else folder.absolute()
        self._packs: dict[str, Pack] = {}
        self._synced: list[Future[None]] = []
        self._is_settled = True  # it is known which manifest a power cut would leave

    def keep(self, pack: Pack) -> Pack:
        self._packs[pack.name] = pack
        self._synced.append(self._syncing.submit(self._sync, pack.path))
        return pack

    def commit(self, content: Manifest) -> None:
        packs = {name: {**pack.entry, "file": pack.path.name} for name, pack in self._packs.items()}
        manifest = {"format": FORMAT, "version": VERSION, **content, "packs": packs}
        text = json.dumps({**manifest, "xxh3": _checksum(manifest)})
        pending = self.scratch("manifest")
        pending.write_text(text, encoding="utf-8")
        for synced in self._synced:
            synced.result()
        self._sync(pending)
        self._sync(self._folder)
        self._is_settled = False
        if is_url(self._folder):  # an object store has no rename, and replaces an object whole
            (self._folder / MANIFEST).write_text(text, encoding="utf-8")
        else:
            pending.replace(self._folder / MANIFEST)
        self._sync(self._folder)
        self._is_settled = True

    def sweep(self) -> None:
        """Remove the packs that the manifest does not name."""
        if not self._is_settled:
            return
        named: set[str] | None = set()
        if (self._folder / MANIFEST).exists():
            try:
                named = {entry["file"] for entry in read_manifest(self._folder)["packs"].values()}
            except PhrasemineError:
                named = None  # they may be a newer release's, so only our own may go

        def remove_if_unused(path: Path) -> None:
            unused = path.name.startswith(self._prefix) if named is None else path.name not in named
            if unused and _OWN_FILE.fullmatch(path.name):
                with contextlib.suppress(PermissionError):  # Windows keeps a file that is mapped
                    path.unlink()

        list(threads.spread(remove_if_unused, list(self._folder.iterdir())))  # freeing takes time


def _refuse_inside_index(folder: Path) -> None:
    """It would be deleted with the outer one. One that is there already can still be updated."""
    if is_url(folder) or is_index(folder):
        return
    for outer in filter(is_index, folder.resolve().parents):
        raise PhrasemineError(f"{folder} is inside the index {outer}. Write it elsewhere.")


def _refuse_unless_free(folder: Path, force: bool) -> None:
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if not (folder / LOCK).exists():
        try:
            read_manifest(folder)
        except PhrasemineError:
            message = (
                f"{folder} exists and is not an index, so it is left alone. Choose a new name."
            )
            raise PhrasemineError(message) from None
    if (folder / MANIFEST).exists() and not force:
        raise PhrasemineError(f"{folder} is already an index. Pass `force=True` to replace it.")


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The system frees this lock when its process dies."""
    import filelock

    folder.mkdir(parents=True, exist_ok=True)
    # The file also marks the folder as an index, and Windows would delete it on release.
    lock = filelock.FileLock(folder / LOCK, blocking=False, preserve_lock_file=True)
    try:
        lock.acquire()
    except filelock.Timeout:
        writer = "Another process"
        with contextlib.suppress(OSError):
            writer = max(
                folder.glob("*-writer.pending"), key=os.path.getmtime, default=folder
            ).read_text()
        raise PhrasemineError(f"{writer} is writing {folder}. Try again after it.") from None
    try:
        yield
    finally:
        lock.release()


@contextlib.contextmanager
def _locked_url(folder: Path) -> Iterator[None]:
    """A file that only one writer can create."""
    lock = folder / _URL_LOCK
    bucket = [folder, *folder.parents][-1]
    if not bucket.exists():  # making the folder would make it too
        raise PhrasemineError(f"There is no {bucket}, or these keys may not see it.")
    with contextlib.suppress(FileExistsError):
        if not folder.exists():
            folder.mkdir(parents=True)
    (folder / LOCK).write_bytes(b"")
    try:
        with lock.open("xb") as file:
            file.write(_this_process().encode())
    except FileExistsError:
        raise PhrasemineError(
            f"{lock.read_text()} is writing {folder}. If it has died, delete {lock}."
        ) from None
    try:
        yield
    finally:
        lock.unlink()


def _this_process() -> str:
    return f"Process {os.getpid()} on {platform.node()}, since {time.strftime('%Y-%m-%d %H:%M')},"


@contextlib.contextmanager
def writing(folder: Path, *, force: bool, durable: bool = True) -> Iterator[Writer]:
    """Hold the folder's lock while a new index is written. A failure leaves what was there."""
    _refuse_inside_index(folder)
    _refuse_unless_free(folder, force)
    is_new = not folder.exists()
    with contextlib.ExitStack() as last, (_locked_url if is_url(folder) else _locked)(folder):
        if is_new:
            last.callback(_remove_if_unused, folder)
        syncing = ThreadPoolExecutor(1)
        writer = Writer(folder, syncing, durable)
        try:
            _refuse_unless_free(folder, force)
            writer.sweep()  # what a killed writer left may be what fills the disk
            writer.scratch("writer").write_text(_this_process())
            yield writer
        finally:
            syncing.shutdown(cancel_futures=True)
            writer.sweep()


def _remove_if_unused(folder: Path) -> None:
    if not (folder / MANIFEST).exists():
        with contextlib.suppress(OSError):
            (folder / LOCK).unlink(missing_ok=True)
            folder.rmdir()
