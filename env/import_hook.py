"""Act on a slow library once it is loaded, without being the one that loads it."""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType

_waiting: dict[str, Callable[[ModuleType], object]] = {}


def when_imported(name: str, action: Callable[[ModuleType], object]) -> None:
    """Call `action` with the module now, or when it is imported. It replaces an action that still waits."""
    if module := sys.modules.get(name):
        action(module)
        return
    _waiting[name] = action
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)


class _Finder:
    """An import finder that leaves the finding to the others."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _waiting:
            return None
        others = (finder for finder in sys.meta_path if finder is not _Finder)
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_act(module: ModuleType) -> None:
                load(module)
                if action := _waiting.pop(name, None):
                    action(module)

            spec.loader.exec_module = load_and_act  # type: ignore[method-assign]
        return spec
