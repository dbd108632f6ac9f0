"""Registers `CommAI-v0` with Gymnasium, without making `import env` pay for importing Gymnasium.

`gymnasium.make("env:CommAI-v0")` counts on `import env` to register it, which does nothing the second time.
So if Gymnasium is not loaded yet, the registration waits for its import.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType


def register() -> None:
    if gymnasium := sys.modules.get("gymnasium"):
        _register_with(gymnasium)
    else:
        sys.meta_path.insert(0, _AwaitGymnasium())


def _register_with(gymnasium: ModuleType) -> None:
    # The adapter checks its actions and their order itself, at less cost than Gymnasium's wrappers.
    gymnasium.register("CommAI-v0", "env.gym:CommAI", order_enforce=False, disable_env_checker=True)


class _AwaitGymnasium:
    """An import finder that leaves the finding to the others, and registers once Gymnasium has loaded."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "gymnasium":
            return None
        others = (finder for finder in sys.meta_path if not isinstance(finder, _AwaitGymnasium))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_register(module: ModuleType) -> None:
                load(module)
                _register_with(module)

            spec.loader.exec_module = load_and_register  # type: ignore[method-assign]
        return spec
