"""Two pools of worker processes, so that a slow analysis never holds up a quick one."""

import asyncio
import os
import signal
import threading
import time
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Any

from loky import ProcessPoolExecutor
from loky.process_executor import ShutdownExecutorError

from phrasemine.threads import cores
from phrasemine.web import calls, limits


def _begin(server: int, path: Path | None) -> None:
    def end_with_the_server() -> None:
        while os.getppid() == server:
            time.sleep(1)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server hears it too, and ends us
    threading.Thread(target=end_with_the_server, daemon=True).start()
    calls.warm_up(path)


class Lane:
    def __init__(self, workers: int, ahead: int, most_waiting: int, path: Path | None) -> None:
        """`ahead` more calls than workers are handed on, so that none idles between two."""
        self._workers = workers
        self._path = path
        self._turns = asyncio.Semaphore(workers + ahead)
        self._room, self._pool = most_waiting, self._started()

    def _started(self) -> Any:
        return ProcessPoolExecutor(
            self._workers, initializer=_begin, initargs=(os.getpid(), self._path)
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
                    asyncio.wrap_future(pool.submit(calls.answer, path, call))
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
        self.quick = Lane(min(cores(), 4), min(cores(), 4), limits.WAITING_QUICK, path)
        self.slow = Lane(2, 0, limits.WAITING_SLOW, path)
