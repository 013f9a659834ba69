"""Calls from a forked process, which are answered by a fresh one.

Polars' threads do not survive a fork, and whatever waits for them in the child waits for ever.
"""

import contextlib
import functools
import os
import pickle
import pkgutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError


class _Helper:
    """Started by the first call. It ends when its input does."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, request: bytes) -> Any:
        with self._lock:
            process = self._process = self._process or subprocess.Popen(
                [sys.executable, "-c", f"from {__name__} import _serve; _serve()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            )
            assert process.stdin and process.stdout
            try:
                pickle.dump(request, process.stdin)
                process.stdin.flush()
                return pickle.load(process.stdout)
            except BaseException:  # its answer would go to the next call
                process.kill()
                self._process = None
                raise


_helper: _Helper | None = None


def _after_fork() -> None:
    global _helper
    _helper = _Helper() if "polars" in sys.modules else None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def is_forked() -> bool:
    return _helper is not None


def _sendable(value: Any) -> Any:
    return list(value) if isinstance(value, Iterator) else value


def _call_named(module: str, name: str, /, *arguments: Any, **options: Any) -> Any:
    return pkgutil.resolve_name(f"{module}:{name}")(*arguments, **options)


def fork_safe[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """For a function that uses Polars, and changes none of its arguments."""

    @functools.wraps(function)
    def call(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        if _helper is None:
            return function(*arguments, **options)
        import cloudpickle

        named = {name: _sendable(value) for name, value in options.items()}
        work = functools.partial(
            _call_named,
            function.__module__,
            function.__qualname__,
            *map(_sendable, arguments),
            **named,
        )
        try:
            request = cloudpickle.dumps((os.getcwd(), work))
            result, error, said = pickle.loads(_helper.ask(request))
        except (TypeError, EOFError, BrokenPipeError) as cause:
            raise PhrasemineError(
                f"This process was forked, and could not pass its call to a fresh one: {cause}. "
                'Start processes by the method "spawn".'
            ) from None
        for level, sentence in said:
            notes.say(level, sentence)
        if error:
            raise error
        return result

    return call


def _serve() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    with contextlib.suppress(EOFError, KeyboardInterrupt):
        while True:
            request = pickle.load(sys.stdin.buffer)
            with notes.withheld() as said:
                try:
                    folder, work = pickle.loads(request)
                    os.chdir(folder)
                    answer = pickle.dumps((work(), None, said))
                except Exception as error:
                    answer = pickle.dumps((None, error, said))
            pickle.dump(answer, answers)
            answers.flush()
