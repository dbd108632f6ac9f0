import gc
import os
import signal
import subprocess
import sys

import pytest

SWALLOWING = """
    import contextlib, gc, signal

    class InCollector:
        def __init__(self):
            gc.callbacks.append(lambda *_: signal.raise_signal(signal.SIGTERM))
            gc.collect()
            gc.callbacks.pop()
        def step(self, byte, reward):
            return 32

    class InExcept(InCollector):
        def __init__(self):
            with contextlib.suppress(BaseException):
                signal.raise_signal(signal.SIGTERM)
"""


@pytest.mark.parametrize("name", ["InCollector", "InExcept"])
def test_a_signal_that_is_swallowed_as_the_learner_loads_still_stops_the_run(call, write_module, name):
    write_module("mine", SWALLOWING)
    callbacks = list(gc.callbacks)
    code, _, err = call(f"curriculum --agent mine:{name} --out run")
    assert (code, err, os.path.exists("run"), gc.callbacks) == (143, "", False, callbacks)
    assert call("curriculum --agent silent --max-steps 9").code == 0


def test_a_signal_lets_an_import_finish_first(call, here, write_module):
    write_module("mine", "import signal; signal.raise_signal(signal.SIGINT); open('loaded', 'w').close()")
    assert call("curriculum --agent mine:Learner") == (130, "", "")
    assert (here / "loaded").exists()


@pytest.mark.parametrize("command", ["curriculum", "measures"])
def test_ctrl_c_during_a_commands_imports_shows_no_traceback(here, command):
    (here / "msgspec.py").write_text("import signal; signal.raise_signal(signal.SIGINT)")
    done = subprocess.run([sys.executable, "-m", f"experiments.{command}"], capture_output=True)
    assert (done.returncode, done.stderr) == (128 + signal.SIGINT, b"")
