"""The examples of the README, the manual, the docstrings and examples/ all run."""

import doctest
import importlib
import re
import runpy
import shlex
import sys
import types
from pathlib import Path

import pytest

from aoslab.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SOURCES = [
    path for package in ("aos", "ea", "sat", "analysis", "aoslab") for path in ROOT.glob(f"{package}/**/*.py")
]
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


def name_of(path):
    return str(path.relative_to(ROOT))


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    yield
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_a_pages_examples_run_in_order(page, monkeypatch):
    """A block with a title is a file that the reader saves under that name."""
    module = types.ModuleType("page")
    monkeypatch.setitem(sys.modules, "page", module)
    for language, title, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(text, encoding="utf-8")
            importlib.invalidate_caches()
        elif language == "python":
            exec(compile(text, name_of(page), "exec"), vars(module))
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, vars(module), page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
            assert not runner.run(test, clear_globs=False).failed
            vars(module).update(test.globs)
        elif language == "bash":
            for line in text.replace("\\\n", " ").splitlines():
                if line.startswith("aos "):
                    # `aos solve` exits with 10 for a solution, and 30 for an optimum.
                    assert main(shlex.split(line, comments=True)[1:]) in (0, 10, 30), line


@pytest.mark.parametrize("path", [path for path in SOURCES if ">>> " in path.read_text("utf-8")], ids=name_of)
def test_docstring_examples_show_real_output(path):
    module = importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    results = doctest.testmod(module, optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    assert results.attempted and not results.failed


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.py")), ids=name_of)
def test_an_example_runs_and_shows_its_result(path, capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", [str(path)])
    runpy.run_path(str(path), run_name="__main__")
    assert capsys.readouterr().out
