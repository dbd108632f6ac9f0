"""Imports run one way: between the three packages, and among the files and folders of every folder."""

import ast
import graphlib
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("env", "agents", "experiments")


def imports(root):
    """Pairs of modules, as tuples of names. Imports inside functions count too."""
    files = {
        path.relative_to(root).with_suffix("").parts: path
        for package in PACKAGES
        for path in (root / package).rglob("*.py")
    }
    for importer, path in files.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                name = (*getattr(node, "module", "").split("."), *alias.name.split("."))
                name = tuple(filter(None, name))
                modules = (name, (*name, "__init__"), name[:-1], (*name[:-1], "__init__"))
                if imported := next(filter(files.get, modules), None):
                    yield importer, imported


def require_one_way(root):
    graph = defaultdict(set)
    for importer, imported in imports(root):
        for depth, (one, other) in enumerate(zip(importer, imported, strict=False), 1):
            if one != other:
                graph[".".join(importer[:depth])].add(".".join(imported[:depth]))
                break
    graphlib.TopologicalSorter(graph).prepare()


def test_no_two_files_or_folders_depend_on_each_other():
    require_one_way(ROOT)


def test_the_teacher_and_the_agents_import_no_other_package():
    assert {(one[0], other[0]) for one, other in imports(ROOT) if one[0] != other[0]} == {
        ("experiments", "env"),
        ("experiments", "agents"),
    }


def test_two_folders_that_import_each_other_are_caught(tmp_path):
    sources = {"a/x": "import agents.b.x", "a/y": "", "b/x": "", "b/y": "def f(): from agents.a import y"}
    for name, source in sources.items():
        (tmp_path / "agents" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "agents" / f"{name}.py").write_text(source)
    with pytest.raises(graphlib.CycleError):
        require_one_way(tmp_path)
