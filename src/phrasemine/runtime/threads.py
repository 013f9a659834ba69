"""The threads that queries share, and work handed to others."""

import functools
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any


@functools.cache
def cores() -> int:
    """Those that the process may use, by its affinity and its container's quota."""
    from loky import cpu_count

    return cpu_count()


@functools.cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(max(1, cores() - 1), "phrasemine")


def in_order[Item, Result](
    submit: Callable[..., Any], work: Callable[[Item], Result], items: Iterable[Item], width: int
) -> Iterator[Result]:
    """`map` on an executor, taking items no further ahead than keeps `width` workers busy."""
    waiting: deque[Future[Result]] = deque()
    for item in items:
        waiting.append(submit(work, item))
        if len(waiting) > width + 1:
            yield waiting.popleft().result()
    yield from (future.result() for future in waiting)


def spread[Item, Result](work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`map`, with idle threads helping. The caller does what none has begun, so it never queues."""
    offered = [_pool(os.getpid()).submit(work, item) for item in reversed(items[1:])]
    yield from map(work, items[:1])
    for item in items[1:]:
        future = offered.pop()
        yield work(item) if future.cancel() else future.result()
