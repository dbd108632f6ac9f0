"""The fingerprint of a user's code and data: the SHA-256 of each file, by a name that holds on any machine.

It covers the modules that a run names, the user's other modules that those import, and the files that they
read. A module is named by its path under `sys.path`, and data by its path from the current folder.
"""

import ast
import contextlib
import functools
import hashlib
import importlib.util
import itertools
import os
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

from experiments.cli.errors import NOT_THE_USERS, package_of

Fingerprint = dict[str, str]

INSTALLED = {"site-packages", "dist-packages"}
SYSTEM_FOLDERS = ("/dev", "/etc", "/proc", "/sys", "/usr", sys.base_prefix + "/lib")


@dataclass
class _Module:
    """A module's source as it was loaded, and the data that it has read since."""

    spec: object
    files: Fingerprint
    imports: list[str] = field(default_factory=list)
    written: set[str] = field(default_factory=set)
    """What it writes, such as a log or a cache, is its output and not its data."""


_modules: dict[str, _Module] = {}


def of(modules: Iterable[str], files: Iterable[str] = ()) -> Fingerprint:
    """The fingerprint of these loaded modules, and of further files."""
    found: Fingerprint = {}
    written: set[str] = set()
    waiting = list(dict.fromkeys(modules))
    seen, packages = set(waiting), {name.partition(".")[0] for name in waiting}
    for name in waiting:
        names = getattr(sys.modules.get(name), "__dict__", {})
        if module := _modules.get(name) if ":" in name else _users_module(names, packages):
            found |= module.files
            written |= module.written
            waiting += (new := set(module.imports) - seen)
            seen |= new
    found |= {_name(file): digest for file in files if (digest := _digest(file))}
    return {name: found[name] for name in sorted(found) if name.endswith(".py") or name not in written}


def declare(reference: str, digest: str, imports: list[str]) -> None:
    """Let an object that has no file count as a module, under its `module:name`."""
    _modules[reference] = _Module(None, {reference: digest}, imports)


def edited(saved: Mapping[str, str], modules: Iterable[str] = ()) -> list[str]:
    """The files that differ from a saved fingerprint, on the disk or as these modules were loaded."""
    loaded = of(modules)

    def on_disk(name: str) -> str | None:
        folders = ["", *sys.path] if name.endswith(".py") else [""]
        return next(filter(None, (_digest(os.path.join(folder, name)) for folder in folders)), None)

    return [name for name, digest in saved.items() if {loaded.get(name), on_disk(name)} - {digest, None}]


def is_users(module: str) -> bool:
    """Whether this loaded module is neither ours nor an installed library's."""
    return _users_module(getattr(sys.modules.get(module), "__dict__", {})) is not None


@functools.cache
def watch_files() -> None:
    """From now on, note the files that the user's modules open."""
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    """Finds the user's module that opens a file. What the import system or this package opens is no data."""
    if event != "open" or isinstance(arguments[0], int):
        return
    reader, (path, _, flags) = None, arguments
    for frame, _ in itertools.islice(traceback.walk_stack(sys._getframe()), 1, None):
        package = package_of(frame.f_globals)
        if package == "experiments" and reader:  # It acts for a run, and is no script that makes runs.
            if flags & (os.O_WRONLY | os.O_RDWR):
                reader.written.add(_name(path))
            elif _is_data(name := _name(path)) and (digest := _digest(name)):
                reader.files[name] = digest
        if package == "experiments" or (
            not reader and frame.f_code.co_filename.startswith("<frozen importlib")
        ):
            return
        reader = reader or _users_module(frame.f_globals)


def _users_module(names: dict[str, Any], packages: Iterable[str] = ()) -> _Module | None:
    """From a module's globals. An installed package counts only as one of these, which a run names."""
    name, file = str(names.get("__name__")), names.get("__file__")
    if (known := _modules.get(name)) and known.spec is names.get("__spec__"):
        return known
    package = package_of(names)
    if package in NOT_THE_USERS or not (isinstance(file, str) and file.endswith(".py")):
        return None
    if not INSTALLED.isdisjoint(file.split(os.sep)) and package not in packages:
        return None
    depth = name.count(".") + 1 + file.endswith("__init__.py")
    _modules[name] = module = _Module(names.get("__spec__"), {})
    with contextlib.suppress(OSError, SyntaxError, ValueError, ImportError):
        module.files["/".join(Path(file).parts[-depth:])] = _digest(file) or ""
        module.imports += _imports(Path(file), names)
    return module


def _imports(file: Path, names: dict[str, Any]) -> Iterator[str]:
    """The modules that it may import, those inside its functions included, and their packages."""
    found = [names["__name__"], *(each.__name__ for each in names.values() if type(each) is ModuleType)]
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            found += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = importlib.util.resolve_name(
                "." * node.level + (node.module or ""), names.get("__package__")
            )
            found += [f"{base}.{alias.name}" for alias in node.names]
    for name in found:
        yield from (name.rsplit(".", cuts)[0] for cuts in range(name.count(".") + 1))


def _name(file: Any) -> str:
    path, here = Path(os.path.abspath(os.fsdecode(file))), os.getcwd()
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()


def _is_data(name: str) -> bool:
    """Libraries read the system's files and their own, and keep their caches in hidden folders."""
    of_a_library = any(part in INSTALLED or part.startswith(".") for part in Path(name).parts)
    return not of_a_library and not any(map(Path(name).is_relative_to, SYSTEM_FOLDERS))


def _digest(file: str) -> str | None:
    with contextlib.suppress(OSError, SyntaxError, ValueError):
        if os.path.isfile(file):
            status = os.stat(file)
            return _hash(os.path.abspath(file), status.st_ctime_ns, status.st_size)
    return None


@functools.lru_cache(maxsize=1 << 12)
def _hash(path: str, *_version: int) -> str:
    with open(path, "rb") as file:
        if path.endswith(".py"):  # Line ends and a byte-order mark mean nothing to Python.
            return hashlib.sha256(importlib.util.decode_source(file.read()).encode()).hexdigest()
        return hashlib.file_digest(file, "sha256").hexdigest()
