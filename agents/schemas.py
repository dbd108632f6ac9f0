"""Versions of saved state, and the migrations that lead from each to the next.

An agent, and any part of one that saves itself, has a `Schema`. Its `get_state` ends in `stamped`, and its
`set_state` begins with `upgraded`. To change what is saved, append a `Migration`; never edit an older one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Saved = dict[str, Any]
VERSION = "version"


@dataclass(frozen=True)
class Migration:
    """From one version to the next. Both functions are pure, and deal in plain data and NumPy arrays."""

    state: Callable[[Saved], Saved] = dict
    settings: Callable[[Saved], Saved] = dict
    """For a whole agent. Settings that it leaves out take their new defaults."""
    translates: str | None = None
    """For a whole agent that now acts otherwise: a sentence for the result, on what it keeps."""


class Schema:
    """Version 1, and one more for each migration. A state that names no version has version 1."""

    def __init__(self, *migrations: Migration) -> None:
        self._migrations = migrations
        self.version = 1 + len(migrations)

    def stamped(self, state: Saved) -> Saved:
        return {VERSION: self.version, **state}

    def upgraded(self, saved: Saved) -> Saved:
        """The state in today's layout, without its stamp."""
        state = {key: value for key, value in saved.items() if key != VERSION}
        for migration in self._since(saved.get(VERSION, 1)):
            state = migration.state(state)
        return state

    def upgraded_settings(self, settings: Saved, version: int) -> Saved:
        for migration in self._since(version):
            settings = migration.settings(settings)
        return settings

    def translations(self, version: int) -> list[str]:
        """Why an agent saved at that version may not go on as it would have. Empty if it does."""
        return [migration.translates for migration in self._since(version) if migration.translates]

    def _since(self, version: int) -> tuple[Migration, ...]:
        if version not in range(1, self.version + 1):
            raise ValueError(
                f"the saved agent has version {version!r:.40}, and this release reads 1 to {self.version}; "
                "upgrade commai-curriculum"
            )
        return self._migrations[version - 1 :]
