"""Ending with another process."""

import contextlib
import threading
import time
from collections.abc import Callable

import psutil


def when_ended(process_id: int, action: Callable[[], object]) -> None:
    """By its number, since on Windows a process's parent may be only a launcher."""

    def watch() -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            process = psutil.Process(process_id)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        action()

    threading.Thread(target=watch, daemon=True).start()
