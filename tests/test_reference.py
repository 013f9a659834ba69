"""The Python interface explains itself, and the reference page is made from what it says."""

import annotationlib
import doctest
import inspect
import re
import textwrap
import typing
from pathlib import Path

import pytest
from test_docs import assert_page

import phrasemine as pm

INTRODUCTION = """# Python reference

This page is made from the library's own docstrings, which `help()` shows too. The examples start
from `import phrasemine as pm` and `index = pm.demo()`.

| Type | What it takes |
| --- | --- |
| `Query` | A [query](queries.md), a Polars expression, some ids, or a [mask](pandas.md#slices). |
| `Source` | A file, folder or glob, a list of those, a DataFrame, or some dicts. |
| `FilePath` | A string or a `Path`. |
| `MeaningChoice` | `"builtin"`, `"none"`, a model's name or folder, or a function of texts. |
| `Names` | One string, several, or None. |
| `Progress` | A function of a step's name and of the share that is done, if that is known. |
"""


def own_methods(kind):
    """Without those that come from another library."""
    members = inspect.getmembers_static(kind, inspect.isfunction)
    return {
        f"{kind.__name__}.{name}": member
        for name, member in members
        if not name.startswith("_") and member.__module__.startswith("phrasemine")
    }


EXPORTED = {name: getattr(pm, name) for name in pm.__all__}
COMMANDS = {name: one for name, one in EXPORTED.items() if inspect.isfunction(one)}
COMMANDS |= own_methods(pm.Index)
PUBLIC = dict(COMMANDS)
for kind in (pm.Table, pm.PhraseVectorizer, pm.Report, pm.Matrix, pm.Added, pm.PhrasemineError):
    PUBLIC |= {kind.__name__: kind} | own_methods(kind)
PUBLIC |= {"KeywordModel": pm.KeywordModel, "KeywordModel.save": pm.KeywordModel.save}


def signature_of(function):
    signature = inspect.signature(function, annotation_format=annotationlib.Format.STRING)
    return signature.replace(
        parameters=[one for one in signature.parameters.values() if one.name != "self"]
    )


def parts_of(hint):
    yield hint
    for part in typing.get_args(hint):
        yield from parts_of(part)


@pytest.fixture(scope="module")
def index():
    return pm.demo()


@pytest.mark.parametrize("name", COMMANDS)
def test_hints_resolve_to_public_types(name):
    hints = typing.get_type_hints(COMMANDS[name])
    assert hints.keys() == {*signature_of(COMMANDS[name]).parameters, "return"}
    for part in (part for hint in hints.values() for part in parts_of(hint)):
        if getattr(part, "__module__", "").startswith("phrasemine"):
            assert EXPORTED.get(part.__name__) is part


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_each_parameter_the_result_and_an_example(name):
    text = COMMANDS[name].__doc__
    described = re.findall(r"^    (\w+): ", text.partition("Returns:")[0], re.MULTILINE)
    assert described == list(signature_of(COMMANDS[name]).parameters)
    assert "Returns:" in text
    assert ">>> " in text


@pytest.mark.parametrize("name", [name for name, one in PUBLIC.items() if ">>>" in one.__doc__])
def test_examples(name, index, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"pm": pm, "index": index}
    example = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, names, name, None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(example).failed == 0


def test_every_public_method_has_an_example():
    methods = {name: one for name, one in PUBLIC.items() if inspect.isfunction(one)}
    assert [name for name, one in methods.items() if ">>> " not in one.__doc__] == []


def as_markdown(docstring):
    summary, *sections = re.split(r"^(\w+):\n", inspect.cleandoc(docstring), flags=re.MULTILINE)
    blocks = [summary.strip()]
    for heading, body in zip(sections[::2], sections[1::2], strict=True):
        body = textwrap.dedent(body).strip()
        if heading == "Example":
            blocks.append(f"```pycon\n{body}\n```")
        elif heading == "Returns":
            blocks.append(f"**Returns.** {body}")
        else:
            blocks.append(re.sub(r"^(\w+):", r"- `\1`:", body, flags=re.MULTILINE))
    return "\n\n".join(blocks)


def test_the_reference_page_is_current():
    text = INTRODUCTION
    for name, one in PUBLIC.items():
        text += f"\n## {name}\n\n"
        if inspect.isfunction(one):
            shown = signature_of(one).format(max_width=80, quote_annotation_strings=False)
            text += f"```text\n{name}{shown}\n```\n\n"
        text += as_markdown(one.__doc__) + "\n"
    assert_page(Path(__file__).parents[1] / "docs/reference.md", text)
