"""How much memory there is, and how much a job may take."""

import contextlib
import re
import tempfile
import weakref
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemine.runtime.errors import PhrasemineError

PROGRAM_BYTES = 250_000_000  # Python, the libraries and the compiled kernels
_SIZE = re.compile(r"(\d+(?:\.\d+)?) *([kmgt]?)i?b?", re.IGNORECASE)
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_spare: deque[NDArray[np.uint8]] = deque(maxlen=4)

type Zeros = Callable[[Any, type[np.generic]], NDArray[Any]]


def machine_bytes() -> int:
    """The machine's memory, or its container's if that is less."""
    import psutil

    sizes = [psutil.virtual_memory().total]
    for path in _CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError):  # no such file, or "max"
            sizes.append(int(Path(path).read_text()))
    return min(sizes)


def bytes_in(size: int | str | None) -> int:
    """A number of bytes, from one such as 500MB. The default is half of the machine's."""
    if size is None:
        return machine_bytes() // 2
    match = _SIZE.fullmatch(str(size).strip())
    if (
        not match
        or float(match[1]) == 0
        or (isinstance(size, str) and size.strip().isdigit() and len(size) < 7)
    ):
        raise PhrasemineError(f"{size!r} is not an amount of memory. Write it as 500MB or 4GB.")
    return int(float(match[1]) * 1000 ** " kmgt".index(match[2].lower() or " "))


def working_bytes(memory: int) -> int:
    """What is left for data. A budget too small for the program itself still shrinks the work."""
    return max(memory - PROGRAM_BYTES, memory // 4)


def zeros_on_disk(folder: Path | None, shape: Any, kind: type[np.generic]) -> NDArray[Any]:
    """An array that the system can page out, in a file with no name."""
    size = int(np.prod(shape)) * np.dtype(kind).itemsize
    with tempfile.TemporaryFile(dir=folder) as file:
        # A full disk raises an error here; in a sparse file it would kill the process later.
        for start in range(0, size + 1, 1 << 22):
            file.write(bytes(min(1 << 22, size + 1 - start)))
        file.flush()
        return np.asarray(np.memmap(file, np.uint8, "r+"))[:size].view(kind).reshape(shape)


def keep_freed_blocks() -> None:
    """Once glibc has freed a block this large, it keeps smaller ones for reuse.

    Otherwise each query's counters would be fresh pages, which cost more than the counting.
    """
    np.empty(30 << 20, np.uint8)


def reused(size: int) -> NDArray[np.uint8]:
    """Bytes of any content. Fresh pages for a large array cost more than a query's counting."""
    with contextlib.suppress(IndexError):
        while len(buffer := _spare.pop()) < size:
            pass
        return _leased(buffer, size)
    return _leased(np.empty(size, np.uint8), size)


def _leased(buffer: NDArray[np.uint8], size: int) -> NDArray[np.uint8]:
    lease = np.frombuffer(buffer.data, np.uint8, size)  # every view of it keeps it alive
    weakref.finalize(lease, _spare.append, buffer)
    return lease
