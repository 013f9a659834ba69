"""The command line's grammar, made from the library's signatures."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import phrasemine
from phrasemine.api.command import declared
from phrasemine.api.index import Index, build
from phrasemine.cli.flags import flag_of, with_flags

FORMATS = ("table", "json", "jsonl", "csv", "html")
METHODS = (
    "themes",
    "top",
    "compare",
    "trends",
    "keyphrases",
    "count",
    "browse",
    "context",
    "segment",
    "search",
    "similar",
    "evaluate",
    "associate",
    "sentiment",
    "names",
    "classify",
    "cluster",
    "fields",
    "info",
    "add",
    "remove",
    "export",
    "check",
)
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "keywords": phrasemine.keywords,
    "predict": phrasemine.predict,
    "train": phrasemine.train,
    "evaluate-keywords": phrasemine.evaluate_keywords,
}


def _add_options(parser: argparse.ArgumentParser, function: Callable[..., Any]) -> None:
    for parameter, option in declared(function).values():
        name, default = parameter.name, parameter.default
        required = default is parameter.empty
        settings: dict[str, Any] = {"help": with_flags(option.help).replace("%", "%%")}
        if option.repeats:
            settings["help"] += "; @FILE reads one from each line"
        if option.metavar is None:
            settings["action"] = "store_true"
        else:
            settings |= {"metavar": option.metavar, "type": option.parse}
            settings["action"] = (
                "append" if option.repeats and parameter.kind is parameter.KEYWORD_ONLY else "store"
            )
            if not required and default is not None:
                settings["help"] += f" (default: {default})"
        if option.in_a_row:
            settings |= {"action": "extend", "nargs": "+"}
        if option.metavar == "QUERY" and len(name) == 1:
            settings["metavar"] = name.upper()
        if parameter.kind is parameter.KEYWORD_ONLY:
            flag = flag_of(name)
            parser.add_argument(
                flag, required=required, default=None if required else default, **settings
            )
        elif parameter.kind is parameter.VAR_POSITIONAL:
            parser.add_argument(name, nargs="+", **settings)
        else:
            parser.add_argument(name, nargs=None if required else "?", default=default, **settings)


def _lines_of(argument: str, *, are_queries: bool) -> list[Any]:
    """What the file that @FILE names lists. Any other argument stands for itself."""
    if not argument.startswith("@"):
        return [argument]
    from phrasemine.read.lists import lines_in, queries_in

    path = Path(argument[1:]).expanduser()
    return queries_in(path) if are_queries else lines_in(path)


def arguments_for(
    function: Callable[..., Any], given: argparse.Namespace
) -> tuple[list[Any], dict[str, Any]]:
    """What the command line gave, as a library function takes it."""
    positional: list[Any] = []
    named = {}
    for parameter, option in declared(function).values():
        value = getattr(given, parameter.name)
        if option.repeats and value:
            are_queries = option.metavar == "QUERY"
            value = [line for one in value for line in _lines_of(one, are_queries=are_queries)]
        if parameter.kind is parameter.KEYWORD_ONLY:
            named[parameter.name] = value
        else:
            positional += value if parameter.kind is parameter.VAR_POSITIONAL else [value]
    return positional, named


def paths_read(given: argparse.Namespace) -> tuple[list[str], list[str]]:
    """The sources and the files that a command's options name; and the indexes."""
    function = FUNCTIONS.get(given.command) or getattr(Index, given.command)
    paths = list(getattr(given, "source", ()))
    for parameter, option in declared(function).values():
        value = getattr(given, parameter.name)
        if option.metavar == "FILE" and value:
            paths.append(value)
        elif option.repeats:
            paths += [one[1:] for one in value or () if one.startswith("@")]
    indexes = (getattr(given, name, None) for name in ("index", "background"))
    return paths, [index for index in indexes if index not in (None, "rest", "general")]


def parsers() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    """The program's parser, and each command's."""
    program = argparse.ArgumentParser(prog="phrasemine", description=phrasemine.__doc__)
    program.add_argument("--version", action="version", version=phrasemine.__version__)
    commands = program.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, function: Callable[..., Any]) -> argparse.ArgumentParser:
        summary = (function.__doc__ or "").partition("\n")[0].replace("`", "")
        parser = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        parser.set_defaults(command=name)
        return parser

    demo = command("demo", phrasemine.demo)
    demo.add_argument("-o", "--output", metavar="INDEX", help="keep the index in this folder")
    _add_options(demo, phrasemine.demo)

    demo.add_argument("--serve", action="store_true", help="then open the explorer")
    serve = command("serve", Index.serve)
    serve.add_argument(
        "index", nargs="?", metavar="INDEX", help="an index (default: drop a file on the page)"
    )
    _add_options(serve, Index.serve)

    source: dict[str, Any] = {
        "nargs": "+",
        "metavar": "SOURCE",
        "help": "a file, folder or glob, or - for standard input",
    }
    index = command("index", build)
    index.add_argument("source", **source)
    index.add_argument("-o", "--output", required=True, metavar="INDEX", help="the folder to make")
    _add_options(index, build)

    def add_output(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--format", choices=FORMATS, help="default: by FILE's name, or table")
        parser.add_argument("-o", "--output", metavar="FILE", help="write here, not to the screen")

    for name in METHODS:
        parser = command(name, getattr(Index, name))
        parser.add_argument("index", metavar="INDEX", help="a folder made by phrasemine index")
        if name == "add":
            parser.add_argument("source", **source)
        _add_options(parser, getattr(Index, name))
        if name not in ("add", "remove", "check"):
            add_output(parser)
    for name, function in FUNCTIONS.items():
        parser = command(name, function)
        parser.add_argument("source", **source)
        _add_options(parser, function)
        if name == "train":
            parser.add_argument(
                "-o", "--output", required=True, metavar="FILE", help="the model to make"
            )
        else:
            add_output(parser)
    return program, dict(commands.choices)
