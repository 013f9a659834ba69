"""A build's tasks, on any executor."""

import contextlib
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from phrasemine.progress import Progress, reporting
from phrasemine.threads import cores

Result = TypeVar("Result")


class Tasks:
    def __init__(self, executor: Executor, progress: Progress) -> None:
        self._executor, self.progress = executor, progress
        self._unfinished: set[Future[Any]] = set()

    def start(self, task: Callable[..., Result], *arguments: Any) -> Future[Result]:
        future = self._executor.submit(task, *arguments)
        self._unfinished.add(future)
        future.add_done_callback(self._unfinished.discard)
        return future

    def results(self, stage: str, futures: list[Future[Result]]) -> Iterator[Result]:
        for done, future in enumerate(futures):
            self.progress(stage, done / len(futures))
            yield future.result()
        self.progress(stage, 1)

    def stop(self) -> None:
        wait([future for future in list(self._unfinished) if not future.cancel()])


@contextlib.contextmanager
def running(executor: Executor | None, progress: Progress | bool | None) -> Iterator[Tasks]:
    """When it ends, no task writes to the index any more."""
    with contextlib.ExitStack() as stack:
        report = stack.enter_context(reporting(progress))
        tasks = Tasks(executor or stack.enter_context(ThreadPoolExecutor(cores())), report)
        stack.callback(tasks.stop)
        yield tasks
