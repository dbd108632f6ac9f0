import contextlib
import os
import subprocess
import sys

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


BROKEN_PLUGIN = """
from jax._src import xla_bridge

def start():
    open("started", "w").close()
    raise RuntimeError("the driver is too old")

def initialize():
    xla_bridge.register_backend_factory("broken", start, priority=400, fail_quietly=False)
"""


def python(folder, code, **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "JAX_PLATFORMS"}
    command = [sys.executable, "-c", f"from agents import devices\n{code}"]
    return subprocess.run(command, cwd=folder, env=inherited | variables, capture_output=True, text=True)


@pytest.mark.parametrize("kept", [True, False])
def test_a_broken_plugin_stops_no_cpu_run_and_is_named_where_it_matters(tmp_path, kept):
    (tmp_path / "jax_plugins").mkdir()
    (tmp_path / "jax_plugins/broken.py").write_text(BROKEN_PLUGIN)
    first = (
        "devices.keep_to_cpu()" if kept else "try: devices.select('gpu')\nexcept ValueError as e: print(e)"
    )
    done = python(tmp_path, f"{first}\ndevices.select('cpu')\nimport jax\nprint(jax.numpy.ones(2).sum())")
    assert done.stdout.endswith("2.0\n"), done.stderr
    assert (tmp_path / "started").exists() == ("the driver is too old" in done.stdout) != kept


def test_a_truncated_entry_of_the_compile_cache_is_replaced(tmp_path):
    code = """
import jax, os, pathlib
devices.select('cpu')
for _ in range(2):
    jax.jit(lambda x: x + 1)(1)
    jax.clear_caches()
    (entry,) = pathlib.Path('cache').glob('*-cache')
    print(entry.stat().st_size)
    os.truncate(entry, 10)
"""
    done = python(tmp_path, code, JAX_COMPILATION_CACHE_DIR="cache")
    assert [int(size) > 10 for size in done.stdout.split()] == [True, True], done.stderr
