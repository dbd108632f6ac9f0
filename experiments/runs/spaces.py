"""Open a Gymnasium environment, and put its spaces in the agents' terms."""

import contextlib
import importlib.util
import itertools
import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

import agents
from experiments.cli.errors import BadInput, raised_by_user
from experiments.user_code.loading import search_current_folder

MOST_ACTIONS = 4096
LARGEST_OBSERVATION = 1 << 22


def make_environment(name: str) -> gymnasium.Env:
    search_current_folder()
    if name.lower().startswith("minatar/") and "MinAtar/Breakout-v1" not in gymnasium.registry:
        if importlib.util.find_spec("minatar") is None:
            raise BadInput(f"{name} needs the minatar extra: in the checkout, pip install '.[minatar]'")
        importlib.import_module("minatar.gym").register_envs()
    try:
        with warnings.catch_warnings():
            # MinAtar's v0 and v1 are two action sets, not an old and a new version.
            warnings.filterwarnings("ignore", message=".*is out of date")
            return gymnasium.make(name)
    except (gymnasium.error.DependencyNotInstalled, ModuleNotFoundError) as error:
        raise BadInput(f"cannot open {name!r}, for want of a package: {error}") from None
    except gymnasium.error.Error as error:
        raise BadInput(
            f"unknown environment {name!r}: {str(error).rstrip('.')}; gymnasium.pprint_registry() lists them"
        ) from None
    except (ImportError, TypeError, ValueError) as error:
        if raised_by_user(error):
            raise
        raise BadInput(f"cannot open {name!r}: {error}") from None


def observation_of(name: str) -> agents.Observation:
    """What an agent would see there. It refuses an environment that no agent can work in."""
    with contextlib.closing(make_environment(name)) as environment:
        actions_of(name, environment.action_space)
        return observations_of(name, environment.observation_space)[0]


def actions_of(name: str, space: spaces.Space) -> Sequence[Any]:
    """The environment's action for each of the agent's. Several discrete parts give every combination."""
    if isinstance(space, spaces.Discrete):
        starts, counts = [int(space.start)], [int(space.n)]
    elif isinstance(space, spaces.MultiDiscrete):
        starts, counts = space.start.ravel().tolist(), space.nvec.ravel().tolist()
    elif isinstance(space, spaces.MultiBinary):
        starts, counts = [0] * math.prod(space.shape), [2] * math.prod(space.shape)
    else:
        raise BadInput(
            f"{name} has {type(space).__name__} actions, and the agents need discrete ones; "
            "choose another environment, or register it with a wrapper that makes them Discrete"
        )
    if math.prod(counts) > MOST_ACTIONS:
        raise BadInput(f"{name} has more than {MOST_ACTIONS:,} actions; wrap it to offer fewer")
    parts = [range(start, start + count) for start, count in zip(starts, counts, strict=True)]
    if isinstance(space, spaces.Discrete):
        return parts[0]
    return [np.array(action, space.dtype).reshape(space.shape) for action in itertools.product(*parts)]


def observations_of(name: str, space: spaces.Space) -> tuple[agents.Observation, Callable[[Any], np.ndarray]]:
    """What the agent sees, and the function that makes it. Discrete parts are one-hot, the rest is flattened.

    The function copies, because an environment may write its next observation into the same array.
    """
    if not space.is_np_flattenable:
        raise BadInput(
            f"{name} has {type(space).__name__} observations of no fixed size; "
            "register it with a wrapper that makes them a Box"
        )
    if (size := spaces.flatdim(space)) > LARGEST_OBSERVATION:
        raise BadInput(f"{name} has observations of {size:,} numbers; the limit is {LARGEST_OBSERVATION:,}")
    if isinstance(space, spaces.Box) and len(space.shape) == 3:
        dtype = np.dtype(space.dtype if space.dtype in (np.bool_, np.uint8) else np.float32)
        return agents.Observation(space.shape, dtype), lambda seen: np.array(seen, dtype, order="C")
    vector = agents.Observation((int(size),), np.dtype(np.float32))
    if isinstance(space, spaces.Box):
        return vector, lambda seen: np.array(seen, np.float32).ravel()
    return vector, lambda seen: np.array(spaces.flatten(space, seen), np.float32)
