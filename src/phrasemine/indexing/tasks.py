"""A build's tasks, on threads, on any other executor, or on Dask."""

import contextlib
import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any

from phrasemine.indexing.plan import Budget
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.locations import missing_cluster_extra
from phrasemine.runtime.memory import PROGRAM_BYTES, bytes_in, working_bytes
from phrasemine.runtime.progress import Progress, reporting
from phrasemine.runtime.threads import cores

_LEAST_TASK_BYTES = 60_000_000  # with less for each, fewer threads are quicker


def _with_notes[Result](
    task: Callable[..., Result], *arguments: Any
) -> tuple[Result, list[notes.Note]]:
    with notes.withheld() as withheld:
        return task(*arguments), withheld


class Started[Result]:
    """A task, whose notes are given where its result is taken."""

    def __init__(self, future: Future[tuple[Result, list[notes.Note]]]) -> None:
        self._future = future

    def result(self) -> Result:
        result, withheld = self._future.result()
        while withheld:
            notes.say(*withheld.pop(0))
        return result


class Tasks:
    def __init__(
        self, executor: Executor | None, width: int, budget: Budget, progress: Progress
    ) -> None:
        """`width` tasks run at once; with no executor, on threads."""
        self.width = width
        self.budget = budget
        self.progress = progress
        self.are_remote = not isinstance(executor, ThreadPoolExecutor | None)
        self._executor = executor
        # Tasks wait here, where it is known whether they have begun. Dask reports a task as
        # cancelled while it still runs, and a caller's pool may be wider than the budget.
        self._turns = ThreadPoolExecutor(width)

    def _run[Result](
        self, task: Callable[..., Result], *arguments: Any
    ) -> tuple[Result, list[notes.Note]]:
        if self._executor is None:
            return _with_notes(task, *arguments)
        return self._executor.submit(_with_notes, task, *arguments).result()

    def start[Result](self, task: Callable[..., Result], *arguments: Any) -> Started[Result]:
        return Started(self._turns.submit(self._run, task, *arguments))

    def each[Result](
        self, stage: str, task: Callable[..., Result], *columns: Iterable[Any]
    ) -> list[Result]:
        """`map`, with a progress bar."""
        started = [self.start(task, *arguments) for arguments in zip(*columns, strict=True)]
        return list(self.results(stage, started))

    def results[Result](self, stage: str, started: list[Started[Result]]) -> Iterator[Result]:
        for done, task in enumerate(started):
            self.progress(stage, done / len(started))
            yield task.result()
        self.progress(stage, 1)

    def stop(self) -> None:
        self._turns.shutdown(cancel_futures=True)


def _connected(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise missing_cluster_extra("`scheduler=`") from None
    logging.getLogger("distributed").setLevel(logging.ERROR)
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PhrasemineError(f"No Dask scheduler answers at {address}: {error}") from None


def _on_dask(client: Any, memory: int | str | None) -> tuple[Executor, int, int]:
    """The executor, its threads, and the bytes for each."""
    workers = list(client.scheduler_info(n_workers=-1)["workers"].values())
    if not workers:
        raise PhrasemineError("The Dask scheduler has no workers. Start some with: dask worker")
    width = sum(worker["nthreads"] for worker in workers)
    if memory is None:
        shares = (
            working_bytes((w["memory_limit"] or 4 << 30) // 2) // w["nthreads"] for w in workers
        )
        size = min(shares)
    else:
        size = working_bytes(bytes_in(memory) // len(workers)) * len(workers) // width
    return client.get_executor(pure=False), width, size


@contextlib.contextmanager
def running(
    executor: Any, scheduler: str | None, memory: int | str | None, progress: Progress | bool | None
) -> Iterator[Tasks]:
    """When it ends, no task writes to the index any more."""
    if executor is not None and scheduler is not None:
        raise PhrasemineError("Pass either an executor or a scheduler.")
    if executor is not None and not hasattr(executor, "submit"):
        raise PhrasemineError(f"executor must be an Executor or a Dask client, not {executor!r}.")
    with contextlib.ExitStack() as stack:
        if scheduler is not None:
            executor = stack.enter_context(_connected(scheduler))
        if hasattr(executor, "get_executor"):
            executor, width, size = _on_dask(executor, memory)
        else:
            room = working_bytes(bytes_in(memory))
            width = cores() if executor else min(cores(), max(2, room // _LEAST_TASK_BYTES))
            size = room // width
        if bytes_in(memory) < 1.5 * PROGRAM_BYTES:
            notes.warn(
                "A build takes about 375MB however small its tasks, which is over `memory=`."
            )
        tasks = Tasks(executor, width, Budget(size), stack.enter_context(reporting(progress)))
        stack.callback(tasks.stop)
        yield tasks
