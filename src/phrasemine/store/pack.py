"""A pack: one immutable file of named arrays, read through a memory map.

The arrays lie one after another, little-endian, each starting at a multiple of 64 bytes. Their
types, shapes, offsets and XXH3 checksums are in the manifest, so the file has no header.
"""

import math
import mmap
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from phrasemine.errors import PhrasemineError
from phrasemine.kernels import Array

_ALIGNMENT = 64


def damaged(path: Path, fault: str) -> PhrasemineError:
    return PhrasemineError(f"The index is damaged: {path} {fault}. Restore it or build it again.")


def pack_path(folder: Path, prefix: str, name: str) -> Path:
    return folder / f"{prefix}-{name}.pack"


class Pack:
    def __init__(self, path: Path, entry: dict[str, Any], *, trusted: bool = False) -> None:
        self.path, self.entry, self._trusted = path, entry, trusted
        self._arrays: dict[str, Array] = {}

    def __getstate__(self) -> dict[str, Any]:
        """Another process maps the file for itself."""
        return vars(Pack(self.path, self.entry, trusted=self._trusted))

    @property
    def name(self) -> str:
        return self.path.stem.partition("-")[2]

    def __contains__(self, name: str) -> bool:
        return name in self.entry["arrays"]

    def __getitem__(self, name: str) -> Array:
        """A read-only array. Kernels check no bounds, so it is verified on first use."""
        if name not in self._arrays:
            about = self.entry["arrays"][name]
            count = math.prod(about["shape"])
            array = np.frombuffer(self.mapped, about["type"], count, about["offset"])
            if not self._trusted and xxhash.xxh3_64_hexdigest(array.data) != about["xxh3"]:
                raise damaged(self.path, f"has been altered (its array {name!r})")
            # If two threads get here, both must go on with one array: its address is kept.
            self._arrays.setdefault(name, array.reshape(about["shape"]))
        return self._arrays[name]

    def verify(self) -> None:
        """Every array, and the zeros between them."""
        end = 0
        for name, about in [*self.entry["arrays"].items(), (None, {"offset": self.entry["size"]})]:
            if any(self.mapped[end : about["offset"]]):
                raise damaged(self.path, "has been altered")
            end = about["offset"] + (0 if name is None else self[name].nbytes)

    @cached_property
    def mapped(self) -> mmap.mmap:
        if not self.path.exists():
            raise damaged(self.path, "is missing")
        size, expected = self.path.stat().st_size, self.entry["size"]
        if size != expected:
            raise damaged(self.path, f"has {size:,} bytes, not {expected:,}")
        with self.path.open("rb") as file:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def write_pack(path: Path, arrays: Mapping[str, Array]) -> Pack:
    entries = {}
    with path.open("wb") as file:
        for name, array in arrays.items():
            content = np.ascontiguousarray(array).reshape(-1).data
            entries[name] = {
                "type": array.dtype.str,
                "shape": list(array.shape),
                "offset": file.tell(),
                "xxh3": xxhash.xxh3_64_hexdigest(content),
            }
            file.write(content)
            file.write(bytes(_ALIGNMENT - file.tell() % _ALIGNMENT))
        return Pack(path, {"size": file.tell(), "arrays": entries}, trusted=True)
