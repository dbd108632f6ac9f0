import subprocess
import sys

import pytest

from agents.schemas import Migration, Schema

RENAMED = Migration(
    state=lambda state: {"seen": state["met"]}, settings=lambda settings: {"width": settings["size"]}
)
REDESIGNED = Migration(state=lambda state: {"known": sorted(state["seen"])}, translates="It keeps its words.")
SCHEMA = Schema(RENAMED, REDESIGNED)


@pytest.mark.parametrize(
    "saved", [{"met": "ba"}, {"version": 2, "seen": "ba"}, SCHEMA.stamped({"known": ["a", "b"]})]
)
def test_a_state_of_any_version_comes_to_todays_layout_and_is_left_as_it_was(saved):
    before = dict(saved)
    assert SCHEMA.upgraded(saved) == {"known": ["a", "b"]}
    assert saved == before


def test_settings_pass_through_the_migrations_since_their_version():
    assert (
        SCHEMA.upgraded_settings({"size": 4}, 1) == SCHEMA.upgraded_settings({"width": 4}, 2) == {"width": 4}
    )


def test_only_versions_before_a_redesign_are_translated():
    assert [SCHEMA.translations(version) for version in (1, 2, 3)] == [["It keeps its words."]] * 2 + [[]]


@pytest.mark.parametrize("version", [0, 4, "3"])
def test_an_unknown_version_is_refused(version):
    with pytest.raises(ValueError, match="reads 1 to 3"):
        SCHEMA.upgraded({"version": version})


def test_the_built_in_schemas_load_no_jax():
    code = """
import agents, sys
for control, names in enumerate((agents.SETTINGS, agents.CONTROL_SETTINGS)):
    assert all(agents.schema(name, control).version >= 1 for name in names)
sys.exit("jax" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
