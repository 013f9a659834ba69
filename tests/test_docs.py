"""The manual's examples run, and print what it shows. UPDATE_DOCS=1 rewrites the output."""

import os
import re
import shlex
from pathlib import Path

import pytest

import phrasemine as pm
from phrasemine.cli.arguments import parsers

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def assert_page(page, expected):
    if os.environ.get("UPDATE_DOCS"):
        page.write_text(expected, encoding="utf-8")
    assert page.read_text(encoding="utf-8") == expected


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return pm.demo(tmp_path_factory.mktemp("docs") / "sotu.pm").path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, demo, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sotu.pm").symlink_to(demo)
    names = {}

    def rerun(block):
        if block[1] == "python":
            exec(block[2], names)
            return block[0]
        shown = ""
        for line in re.findall(r"^\$ (.*)", block[2], re.MULTILINE):
            code, out, messages = run(*shlex.split(line)[1:])
            shown += f"$ {line}\n{messages if code else out}"
        return f"```console\n{shown}```"

    assert_page(page, BLOCK.sub(rerun, page.read_text(encoding="utf-8")))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_command_reference_is_current():
    text = "# Commands\n\nEach is also a method of `Index`, with `_` for `-` in an option's name.\n"
    text += "`index` is `pm.build`; `predict`, `keywords`, `train` and "
    text += "`evaluate_keywords` are functions too.\n"
    text += "This page is made from the commands' own help.\n"
    for name, parser in parsers()[1].items():
        text += f"\n## {name}\n\n{parser.description}\n\n| argument | meaning |\n| --- | --- |\n"
        for action in parser._actions[1:]:
            value = action.metavar or "|".join(action.choices or ())
            usage = " ".join(filter(None, [", ".join(action.option_strings), value]))
            cells = (cell.replace("|", "\\|") for cell in (f"`{usage}`", action.help % ()))
            text += f"| {' | '.join(cells)} |\n"
    assert_page(ROOT / "docs/commands.md", text)
