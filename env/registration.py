"""Registers `CommAI-v0` with Gymnasium, without making `import env` pay for importing Gymnasium.

`gymnasium.make("env:CommAI-v0")` counts on `import env` to register it, which does nothing the second time.
So if Gymnasium is not loaded yet, the registration waits for its import.
"""

from types import ModuleType

from env.import_hook import when_imported


def register() -> None:
    when_imported("gymnasium", _register_with)


def _register_with(gymnasium: ModuleType) -> None:
    # The adapter checks its actions and their order itself, at less cost than Gymnasium's wrappers.
    gymnasium.register("CommAI-v0", "env.gym:CommAI", order_enforce=False, disable_env_checker=True)
