import contextlib

import jax
import pytest

import agents
from agents import devices


@pytest.mark.parametrize("name", ["gpu", "tpu"])
def test_an_absent_device_is_refused_with_the_extra_to_install(name):
    devices.select("cpu")
    with contextlib.suppress(RuntimeError):
        pytest.skip(f"{jax.devices(name)[0]} is present")
    with pytest.raises(ValueError, match=rf"no {name} is available.*pip install '\.\[{name}\]'"):
        agents.make("silent", device=name)


@pytest.mark.parametrize("name", devices.NAMES)
def test_xla_knows_each_devices_options(name):
    # Every back end checks the names against one list.
    assert jax.jit(lambda x: x + 1, compiler_options=devices.COMPILER_OPTIONS[name])(1) == 2


def test_compiled_programs_are_kept_in_a_private_folder_of_the_user(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    folder = tmp_path / "commai-curriculum" / "jax"
    assert devices._cache_folder() == str(folder)
    assert folder.stat().st_mode & 0o077 == 0


def test_there_is_no_cache_where_none_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert devices._cache_folder() is None
