"""Two pools of worker processes, so that a slow analysis never holds up a quick one."""

import asyncio
import os
import signal
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Any

import psutil
from loky import ProcessPoolExecutor
from loky.process_executor import ShutdownExecutorError

from phrasemine.runtime.threads import cores
from phrasemine.web import calls, limits
from phrasemine.web.parent import when_ended

_NICEST = 19


def _begin(server: int, path: Path | None, is_slow: bool) -> None:
    if is_slow:  # it gets only the processor time that the quick lane leaves
        psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", _NICEST))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server hears it too, and ends us
    when_ended(server, lambda: os._exit(0))
    calls.warm_up(path)


class Lane:
    def __init__(self, path: Path | None, *, is_slow: bool) -> None:
        self._path, self._is_slow = path, is_slow
        self._workers = 2 if is_slow else min(cores(), 4)
        # The quick lane hands on more calls than it has workers, so that none idles between two.
        self._turns = asyncio.Semaphore(self._workers * (1 if is_slow else 2))
        self._room = limits.WAITING_SLOW if is_slow else limits.WAITING_QUICK
        self._pool = self._started()

    def _started(self) -> Any:
        return ProcessPoolExecutor(
            self._workers, initializer=_begin, initargs=(os.getpid(), self._path, self._is_slow)
        )

    async def answer(self, path: Path | None, call: calls.Call, is_wanted: Any) -> calls.Reply:
        """A call waits here, where it can still be dropped if its client has gone."""
        if not self._room:
            return calls.refused(429, "Too many analyses are waiting. Try again shortly.")
        self._room -= 1
        try:
            has_waited = self._turns.locked()
            async with self._turns:
                if has_waited and not await is_wanted():
                    return calls.refused(499, "The client has gone.")
                return await self._worked(path, call, may_retry=True)
        finally:
            self._room += 1

    async def _worked(self, path: Path | None, call: calls.Call, *, may_retry: bool) -> calls.Reply:
        pool = self._pool
        try:
            async with asyncio.timeout(limits.SECONDS):
                return await asyncio.shield(
                    asyncio.wrap_future(pool.submit(calls.answer, path, call, self._is_slow))
                )
        except (BrokenExecutor, ShutdownExecutorError, TimeoutError) as error:
            if pool is self._pool:
                self._pool = self._started()
                pool.shutdown(wait=False, kill_workers=True)
            elif may_retry and isinstance(error, ShutdownExecutorError):  # another call ended it
                return await self._worked(path, call, may_retry=False)
            return calls.refused(
                503,
                "An analysis took too long, or too much memory. Try a smaller slice, or the "
                "command.",
            )

    def wake(self) -> None:
        """A pool starts its workers with its first task."""
        self._pool.submit(int)

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)


class Lanes:
    def __init__(self, path: Path | None) -> None:
        self.quick = Lane(path, is_slow=False)
        self.slow = Lane(path, is_slow=True)

    async def answer(self, path: Path | None, call: calls.Call, is_wanted: Any) -> calls.Reply:
        if not call.is_slow:
            reply = await self.quick.answer(path, call, is_wanted)
            if reply != calls.TOO_SLOW:
                return reply
        return await self.slow.answer(path, call, is_wanted)
