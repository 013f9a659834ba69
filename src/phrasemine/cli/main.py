"""The entry point."""

import argparse
import atexit
import gc
import io
import logging
import os
import sys
import time
from collections.abc import Sequence

import phrasemine
from phrasemine.api.index import REPORTS
from phrasemine.cli.arguments import FUNCTIONS, arguments_for, parsers, paths_read
from phrasemine.cli.flags import with_flags
from phrasemine.cli.terminal import harmless
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.locations import location, storage_errors


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        sentence = harmless(with_flags(record.getMessage()))
        print(sentence, file=sys.stderr)  # progress bars may have replaced the stream


def _index(given: argparse.Namespace) -> None:
    began = time.perf_counter()
    _, named = arguments_for(phrasemine.build, given)
    info = phrasemine.build(given.source, given.output, **named).info()
    sizes = ", ".join(notes.plural(info[f"{noun}s"], noun) for noun in ("word", "phrase"))
    fields = ", ".join(f"{name} ({kind})" for name, kind in info["fields"].items() if name != "id")
    notes.inform(
        f"Indexed {notes.plural(info['docs'], 'document')} ({sizes}) into {given.output} "
        f"in {time.perf_counter() - began:.1f} s.\n"
        f"Fields: {fields}. Ids: {info['id'] or 'generated'}. "
        f"Language: {info['language']}. min_docs: {info['min_docs']}."
    )


def _answer(given: argparse.Namespace) -> None:
    from phrasemine.cli.output import format_for, rendered, write
    from phrasemine.store.output import checked_output

    form = format_for(given.format, given.output, "jsonl" if given.command == "export" else "table")
    read, indexes = paths_read(given)
    opened = (phrasemine.open(path)._snapshot for path in indexes)
    file = given.output and checked_output(given.output, indexes=opened, read=read)
    if function := FUNCTIONS.get(given.command):
        table = function(given.source, **arguments_for(function, given)[1])
        write(rendered(table, form, fit=file is None), file)
        return
    index = phrasemine.open(given.index)
    method = getattr(index, given.command)
    positional, named = arguments_for(method, given)
    if form == "html" and given.command in REPORTS:
        text = index.report(given.command, *positional, **named).html()
    else:
        text = rendered(method(*positional, **named), form, fit=given.output is None)
    write(text, file)


def _update(given: argparse.Namespace) -> None:
    index = phrasemine.open(given.index)
    method = getattr(index, given.command)
    positional, named = arguments_for(method, given)
    if given.command == "add":
        method(given.source, **named)
    else:
        removed = notes.plural(method(*positional, **named), "document")
        notes.inform(f"Removed {removed}. The index has {len(index):,}.")


def _check(given: argparse.Namespace) -> None:
    from phrasemine.store.check import check

    with storage_errors([given.index]):
        checked = check(location(given.index))  # opening it would stop at the first fault
    print(f"{given.index} is whole: {checked['files']} files, {checked['bytes']:,} bytes.")


def _run(given: argparse.Namespace) -> None:
    if given.command == "index":
        _index(given)
    elif given.command in ("add", "remove"):
        _update(given)
    elif given.command == "train":
        phrasemine.train(given.source, given.output, **arguments_for(phrasemine.train, given)[1])
        notes.inform(f"Saved the model as {given.output}.")
    elif given.command == "check":
        _check(given)
    elif given.command == "demo":
        from phrasemine.cli.demo import show

        show(index := phrasemine.demo(given.output, force=given.force), given.output)
        if given.serve:
            index.serve()
    elif given.command == "serve":
        from phrasemine.web.server import serve

        path = given.index and phrasemine.open(given.index).path
        serve(path, given.host, given.port, browser=not given.no_browser)
    else:
        _answer(given)


def _tune_process() -> None:
    """For a process that is only this command."""
    gc.set_threshold(500_000)  # the imports make nearly as many objects, and none is garbage
    atexit.register(gc.freeze)  # nor need they be looked through at the end
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")  # else idle threads spin as it loads


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        arguments = sys.argv[1:]
        _tune_process()
    program, commands = parsers()
    if not arguments or arguments[0] not in commands:
        program.parse_args(arguments)
        program.print_help()
        return 0
    given = commands[arguments[0]].parse_intermixed_args(arguments[1:])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    handler = _Notes()
    level = notes.logger.level
    notes.logger.addHandler(handler)
    notes.logger.setLevel(logging.INFO)
    try:
        _run(given)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (PhrasemineError, OSError) as error:
        sentence = (
            f"{error.filename}: {error.strerror}."
            if isinstance(error, OSError) and error.filename
            else str(error)
        )
        print(f"phrasemine: {harmless(with_flags(sentence))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    finally:
        notes.logger.removeHandler(handler)
        notes.logger.setLevel(level)
    return 0
