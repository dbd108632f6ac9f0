"""The global generators of Python, NumPy and PyTorch. Nothing built in draws from them; a user's code may."""

import random
import sys
from typing import Any

from env.import_hook import when_imported


def seed(number: int) -> None:
    import numpy as np

    random.seed(number)
    np.random.seed(number)
    when_imported("torch", lambda torch: torch.manual_seed(number))


def get_state() -> dict[str, Any]:
    import numpy as np

    state = {"random": random.getstate(), "numpy": np.random.get_state()}
    if torch := sys.modules.get("torch"):
        on_gpus = torch.cuda.get_rng_state_all() if torch.cuda.is_initialized() else []
        state["torch"] = [torch.get_rng_state(), *on_gpus]
    return state


def set_state(state: dict[str, Any]) -> None:
    import numpy as np

    random.setstate(state["random"])
    np.random.set_state(state["numpy"])
    if "torch" in state:
        import torch

        on_cpu, *on_gpus = state["torch"]
        torch.set_rng_state(on_cpu)
        torch.cuda.set_rng_state_all(on_gpus[: torch.cuda.device_count()])
