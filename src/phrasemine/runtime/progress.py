"""Progress bars on standard error."""

import contextlib
import sys
from collections.abc import Callable, Iterator

from phrasemine.runtime.checks import python_value

# Called with a stage's name and the share of it that is done, or None where that is unknown.
type Progress = Callable[[str, float | None], None]


@contextlib.contextmanager
def reporting(progress: Progress | bool | None) -> Iterator[Progress]:
    """The given callback, or bars: always for True, and on a terminal for None."""
    progress = python_value(progress)
    if callable(progress):
        yield progress
    elif progress or (progress is None and sys.stderr.isatty()):
        from rich.console import Console
        from rich.progress import Progress as Bars

        with Bars(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
            tasks = {}

            def show(stage: str, done: float | None) -> None:
                if stage not in tasks:
                    tasks[stage] = bars.add_task(stage, total=None)
                if done is not None:
                    bars.update(tasks[stage], total=1, completed=done)

            yield show
    else:
        yield lambda stage, done: None
