"""The threads that queries share."""

import functools
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


@functools.cache
def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@functools.cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(max(1, cores() - 1), "phrasemine")


def spread(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`map`, with idle threads helping. The caller does what none has begun, so it never queues."""
    offered = [_pool(os.getpid()).submit(work, item) for item in reversed(items[1:])]
    yield from map(work, items[:1])
    for item in items[1:]:
        future = offered.pop()
        yield work(item) if future.cancel() else future.result()
