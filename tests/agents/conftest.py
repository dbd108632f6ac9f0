"""With COMMAI_TEST_DEVICE=gpu, every agent that a test makes for the CPU runs on the GPU."""

import os

import pytest

from agents import devices


@pytest.fixture(scope="session", autouse=True)
def device_under_test():
    name, select = os.environ.get("COMMAI_TEST_DEVICE"), devices.select
    with pytest.MonkeyPatch.context() as patch:
        if name:
            patch.setattr(devices, "select", lambda asked: select(name if asked == "cpu" else asked))
            patch.setitem(devices.COMPILER_OPTIONS, "cpu", devices.COMPILER_OPTIONS[name])
            select(name)
            import jax

            # Values worked out on paper need all of float32, which is not an accelerator's default.
            jax.config.update("jax_default_matmul_precision", "highest")
        yield
