"""A pack: one immutable file of named arrays, read through a memory map.

The arrays lie one after another, little-endian, each starting at a multiple of 64 bytes. Each is
followed by an XXH3 checksum for every 64 kB of it. The arrays' types, shapes and offsets, and a
checksum of each one's checksums, are in the manifest, so the file has no header.
"""

import functools
import io
import math
import mmap
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import xxhash

from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.runtime.locations import is_url, read_range

BLOCK_BYTES = 1 << 16
_ALIGNMENT = 64
_FETCH_BYTES = 32 << 20


def damaged(path: Path, fault: str) -> PhrasemineError:
    return PhrasemineError(f"The index is damaged: {path} {fault}. Restore it or build it again.")


def pack_path(folder: Path, prefix: str, name: str, suffix: str = "pack") -> Path:
    return folder / f"{prefix}-{name}.{suffix}"


def _checksums(content: memoryview, blocks: Iterable[int]) -> list[int]:
    digest = xxhash.xxh3_64_intdigest
    return [digest(content[n * BLOCK_BYTES : (n + 1) * BLOCK_BYTES]) for n in blocks]


def _blocks_in(size: int) -> int:
    return -(-size // BLOCK_BYTES)


@functools.lru_cache(16)  # a worker's tasks share the dictionary
def _fetched(path: Path, start: int, end: int) -> memoryview:
    """Part of a file at a URL, in a temporary file here."""
    with tempfile.TemporaryFile() as file:
        for at in range(start, end, _FETCH_BYTES):
            file.write(read_range(path, at, min(at + _FETCH_BYTES, end)))
        file.write(b"\0")  # an empty file cannot be mapped
        file.flush()
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))[:-1]


class Pack:
    def __init__(self, path: Path, entry: dict[str, Any], *, trusted: bool = False) -> None:
        """A pack is `trusted` by the build that has just written it."""
        self.path = path
        self.entry = entry
        self.trusted = trusted
        self._stored: dict[str, tuple[Array, memoryview, Array]] = {}
        self._verified: dict[str, Array] = {}

    def __getstate__(self) -> dict[str, Any]:
        """Another process maps the file for itself."""
        return vars(self.reopened())

    def reopened(self) -> Pack:
        """A copy, whose map and open file go when it does."""
        return Pack(self.path, self.entry, trusted=self.trusted)

    @property
    def name(self) -> str:
        return self.path.stem.partition("-")[2]

    def __contains__(self, name: str) -> bool:
        return name in self.entry["arrays"]

    def __getitem__(self, name: str) -> Array:
        """A read-only array. Kernels check no bounds, so it is verified on first use."""
        if name not in self._verified:
            array, _, checksums = self._open(name)
            if not self.trusted:
                self.verify_blocks(name, list(range(len(checksums))))
            self._verified[name] = array
        return self._verified[name]

    def unverified(self, name: str) -> Array:
        """For a caller that verifies the blocks that it reads."""
        return self._open(name)[0]

    def verify_blocks(self, name: str, blocks: list[int]) -> None:
        _, content, checksums = self._open(name)
        if _checksums(content, blocks) != checksums[blocks].tolist():
            raise self._altered(name)

    def _altered(self, name: str) -> PhrasemineError:
        return damaged(self.path, f"has been altered (its array {name!r})")

    def _open(self, name: str) -> tuple[Array, memoryview, Array]:
        """An array, its bytes, and its blocks' checksums."""
        if name not in self._stored:
            about = self.entry["arrays"][name]
            size = math.prod(about["shape"]) * np.dtype(about["type"]).itemsize
            content = self._bytes(about["offset"], about["offset"] + size + 8 * _blocks_in(size))
            if xxhash.xxh3_64_hexdigest(content[size:]) != about["xxh3"]:
                raise self._altered(name)
            array = np.frombuffer(content[:size], about["type"]).reshape(about["shape"])
            # If two threads get here, both must go on with one array: its address is kept.
            self._stored.setdefault(
                name, (array, content[:size], np.frombuffer(content[size:], "<u8"))
            )
        return self._stored[name]

    def _bytes(self, start: int, end: int) -> memoryview:
        if is_url(self.path):
            _ = self._checked_size
            return _fetched(self.path, start, end)
        return memoryview(self.mapped)[start:end]

    def rows(self, name: str, first: int, end: int) -> Array:
        """Some rows of an array of a trusted pack, without fetching or mapping the rest."""
        about = self.entry["arrays"][name]
        row = math.prod(about["shape"][1:]) * np.dtype(about["type"]).itemsize
        start = about["offset"] + int(first) * row
        content = read_range(self.path, start, start + int(end - first) * row)
        return np.frombuffer(content, about["type"]).reshape(end - first, *about["shape"][1:])

    def table(self, name: str) -> pl.DataFrame:
        """What `table_bytes` was given."""
        return pl.read_ipc(self.reopened()[name].tobytes())

    def verify(self) -> None:
        """Every array, and the zeros between them."""
        end = 0
        for name, about in [*self.entry["arrays"].items(), (None, {"offset": self.entry["size"]})]:
            if any(self._bytes(end, about["offset"])):
                raise damaged(self.path, "has been altered")
            size = 0 if name is None else self[name].nbytes
            end = about["offset"] + size + 8 * _blocks_in(size)

    @functools.cached_property
    def _checked_size(self) -> int:
        if not self.path.exists():
            raise damaged(self.path, "is missing")
        size = self.path.stat().st_size
        expected = self.entry["size"]
        if size != expected:
            raise damaged(self.path, f"has {size:,} bytes, not {expected:,}")
        return size

    @functools.cached_property
    def mapped(self) -> mmap.mmap:
        size = self._checked_size
        with self.path.open("rb") as file:
            return mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ)


def table_bytes(table: pl.DataFrame) -> Array:
    """A table as an array, for a pack that lasts as long as one build."""
    buffer = io.BytesIO()
    table.write_ipc(buffer, compression="uncompressed")
    return np.frombuffer(buffer.getbuffer(), np.uint8)


def write_pack(path: Path, arrays: Mapping[str, Array]) -> Pack:
    entries, size = {}, 0
    if not is_url(path):  # a task may run twice, and the first file may be mapped
        path.unlink(missing_ok=True)
    with path.open("wb") as file:
        for name, array in arrays.items():
            content = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
            checksums = np.array(_checksums(content, range(_blocks_in(len(content)))), "<u8")
            # Larger writes make the system look for huge pages, which can take ten times as long.
            for start in range(0, len(content), BLOCK_BYTES):
                file.write(content[start : start + BLOCK_BYTES])
            entries[name] = {
                "type": array.dtype.str,
                "shape": list(array.shape),
                "offset": size,
                "xxh3": xxhash.xxh3_64_hexdigest(checksums.tobytes()),
            }
            size += len(content) + checksums.nbytes
            padding = _ALIGNMENT - size % _ALIGNMENT
            file.write(checksums.tobytes() + bytes(padding))
            size += padding
    return Pack(path, {"size": size, "arrays": entries}, trusted=True)
