"""Two pools of worker processes, so that a slow analysis never holds up a quick one."""

import asyncio
import json
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Any

from loky import ProcessPoolExecutor

from phrasemine.threads import cores
from phrasemine.web import calls, limits

_STOPPED = "The analysis stopped, perhaps for lack of memory. Try a smaller slice."


class BusyError(Exception):
    pass


class Lane:
    def __init__(self, workers: int, most_waiting: int, path: Path | None) -> None:
        self._workers, self._path, self._turns = workers, path, asyncio.Semaphore(2 * workers)
        self._room, self._pool = most_waiting, self._started()

    def _started(self) -> Any:
        return ProcessPoolExecutor(self._workers, initializer=calls.warm_up, initargs=(self._path,))

    async def answer(self, path: Path | None, call: calls.Call, is_wanted: Any) -> tuple[int, str]:
        """A call waits here, where it can still be dropped if its client has gone."""
        if not self._room:
            raise BusyError
        self._room -= 1
        try:
            has_waited = self._turns.locked()
            async with self._turns:
                if has_waited and not await is_wanted():
                    return 499, ""
                pool = self._pool
                try:
                    return await asyncio.wrap_future(pool.submit(calls.answer, path, call))
                except BrokenExecutor:
                    self._pool = self._started() if pool is self._pool else self._pool
                    return 500, json.dumps({"error": _STOPPED})
        finally:
            self._room += 1

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)


class Lanes:
    def __init__(self, path: Path | None) -> None:
        self.quick = Lane(min(cores(), 4), limits.WAITING_QUICK, path)
        self.slow = Lane(2, limits.WAITING_SLOW, None)
