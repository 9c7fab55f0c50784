"""The project's shape: its two install routes, its layers and its documented commands."""

import ast
import re
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
DOCS = "".join(path.read_text("utf-8") for path in ROOT.glob("docs/*.md"))
LAYERS = [
    "formatting",
    "kernel",
    "channel",
    "maths",
    "data",
    "models",
    "plots",
    "widgets",
    "reports",
    "checking",
    "explore",
    "exercises",
    "course",
    "jupyter",
    "classroom",
    "book",
    "authoring",
    "cli",
]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_every_route_asks_for_the_same_python():
    version = tomllib.loads(read("pyproject.toml"))["project"]["requires-python"].lstrip(">=")
    assert f"- python>={version}\n" in read("environment.yml")
    assert f"Python {version} or later" in read("README.md")
    assert f"Python {version} or later" in read("lessonlib/book/site/index.md")
    assert f"container: python:{version}\n" in read(".github/workflows/checks.yml")
    assert f'python-version: "{version}"' in read(".github/workflows/pages.yml")


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .* pytest.*$", read("README.md"), re.MULTILINE)
    assert command in read(".ci/run").splitlines()


@pytest.mark.parametrize("layer", LAYERS[3:-1])
def test_a_layer_imports_only_from_those_before_it(layer):
    imported = set()
    for path in (ROOT / "lessonlib" / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(read(path))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("lessonlib"):
                imported |= {f"{node.module}.{name.name}".split(".")[1] for name in node.names}
    assert imported <= set(LAYERS[: LAYERS.index(layer) + 1])


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions count, and so do those for annotations alone."""
    paths = [path.relative_to(ROOT) for path in (ROOT / "lessonlib").rglob("*.py")]
    modules = {".".join(p.with_suffix("").parts).removesuffix(".__init__"): p for p in paths}
    imports = {
        module: {
            inner if (inner := f"{node.module}.{name.name}") in modules else node.module
            for node in ast.walk(ast.parse(read(path)))
            if isinstance(node, ast.ImportFrom)
            for name in node.names
        }
        for module, path in modules.items()
    }
    assert set(modules) <= set(TopologicalSorter(imports).static_order())  # or CycleError


@pytest.mark.parametrize("name", sorted({*re.findall(r"-m (benchmarks\.\w+)", DOCS)}))
def test_each_documented_benchmark_loads(name):
    assert import_module(name).__name__ == name  # so none imports what has since gone


def test_an_explorer_does_not_wait_for_the_slow_libraries():
    shown = "ll.explore.learning_rate()._repr_mimebundle_()"
    code = f"import sys, lessonlib as ll; {shown}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    slow = {"pandas", "scipy", "sklearn", "statsmodels", "matplotlib.pyplot"}
    assert not {*slow, "lessonlib.checking", "lessonlib.explore.game"} & set(loaded)


@pytest.mark.parametrize(
    "page", ["README.md", *sorted(p.relative_to(ROOT).as_posix() for p in ROOT.glob("docs/*.md"))]
)
def test_the_docs_examples_run_and_their_links_resolve(page):
    text = read(page)
    exec("\n".join(re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)), {})
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert ((ROOT / page).parent / target).exists(), target
