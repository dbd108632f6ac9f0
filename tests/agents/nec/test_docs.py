"""docs/nec.md, against the code."""

import dataclasses
from pathlib import Path

import pytest

import agents

PAGE = (Path(__file__).parents[3] / "docs" / "nec.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["nec", "dqn"])
def test_every_setting_is_named_with_its_defaults(name):
    settings = agents.SETTINGS[name]
    for field in dataclasses.fields(settings):
        assert f"`{field.name}`" in PAGE
    for setting, row in settings.DEFAULTS.items():
        cells = [value if isinstance(value, str | bool) else f"{value:,g}" for value in row]
        cells = map(str, cells[: 5 if name == "nec" else 4])
        assert f"| `{setting}` | {' | '.join(cells)} |" in PAGE
