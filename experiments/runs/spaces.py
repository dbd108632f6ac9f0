"""A Gymnasium environment in the agents' terms: numbered actions, one array to see, and plain rewards."""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.wrappers import FrameStackObservation

from agents.interface import FrameStack, Observation
from experiments.cli.errors import BadInput, LearnerError

MOST_ACTIONS = 4096
LARGEST_OBSERVATION = 1 << 22


class AgentView(gymnasium.Wrapper):
    """What it returns is a copy, since an environment may write its next observation into the same array.

    A built-in agent is shown every `Box` in its own shape, and finite numbers only.
    """

    def __init__(self, environment: gymnasium.Env, name: str, built_in: bool) -> None:
        super().__init__(environment)
        self._name = name
        count, self._action_of = _actions(name, environment.action_space)
        self.action_space = spaces.Discrete(count)
        self.left_out = list(_left_out(environment.observation_space))
        """The parts of the observation that are not shown."""
        space, self._numbers_of = _numbers(environment.observation_space)
        if space is None:
            raise BadInput(
                f"{name} has {type(environment.observation_space).__name__} observations of no fixed size; "
                "register it with a wrapper that makes them a Box"
            )
        if (size := math.prod(space.shape)) > LARGEST_OBSERVATION:
            raise BadInput(
                f"{name} has observations of {size:,} numbers; the limit is {LARGEST_OBSERVATION:,}"
            )
        image = len(space.shape) == 3
        shape = space.shape if image or (built_in and space.shape) else (size,)
        dtype = np.dtype(space.dtype if image and space.dtype in (np.bool_, np.uint8) else np.float32)
        kind = FrameStack if shape == space.shape and _stacks_frames(environment) else Observation
        self.observation = kind(shape, dtype)
        self._finite_only = built_in and dtype == np.float32

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        return self._shown(observation), info

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(self._action_of(action))
        if type(reward) is not float:
            try:
                reward = float(np.asarray(reward).item())
            except (TypeError, ValueError):
                raise LearnerError(f"{self._name} gave the reward {reward!r:.60}, not one number") from None
        return self._shown(observation), reward, bool(terminated), bool(truncated), info

    def _shown(self, observation: Any) -> np.ndarray:
        shape, dtype = self.observation
        try:
            numbers = np.array(self._numbers_of(observation), dtype, order="C").reshape(shape)
        except (KeyError, IndexError, TypeError, ValueError):
            raise LearnerError(f"{self._name} gave an observation that its space does not hold") from None
        if self._finite_only and not np.isfinite(numbers).all():
            raise LearnerError(f"{self._name} gave an observation that holds NaN or an infinity")
        return numbers


def _actions(name: str, space: spaces.Space) -> tuple[int, Callable[[int], Any]]:
    """How many there are, and the environment's form of each. Several parts give every combination."""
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
        return counts[0], parts[0].__getitem__
    actions = list(itertools.product(*parts))
    # A new array each time, since the environment may write into it.
    return len(actions), lambda number: np.array(actions[number], space.dtype).reshape(space.shape)


def _parts(space: spaces.Space) -> dict[Any, spaces.Space]:
    if isinstance(space, spaces.Dict):
        return dict(space.spaces)
    return dict(enumerate(space.spaces)) if isinstance(space, spaces.Tuple) else {}


def _has_fixed_size(space: spaces.Space) -> bool:
    try:
        return space.is_np_flattenable
    except NotImplementedError:  # A space of the environment's own, such as MiniGrid's mission.
        return False


def _numbers(space: spaces.Space) -> tuple[Any, Callable[[Any], Any]]:
    """The `Box` of the parts that have a fixed size, or None, and how an observation becomes one of it."""
    if isinstance(space, spaces.Box):
        return space, lambda observation: observation
    if _has_fixed_size(space):
        return spaces.flatten_space(space), lambda observation: spaces.flatten(space, observation)
    kept = {key: part for key, each in _parts(space).items() if (part := _numbers(each))[0] is not None}
    if not kept:
        return None, lambda observation: None
    if len(kept) == 1:
        ((key, (box, numbers_of)),) = kept.items()
        return box, lambda observation: numbers_of(observation[key])
    return (
        spaces.flatten_space(spaces.Tuple([box for box, _ in kept.values()])),
        lambda observation: np.concatenate([np.ravel(of(observation[key])) for key, (_, of) in kept.items()]),
    )


def _left_out(space: spaces.Space, path: str = "observation") -> Iterator[str]:
    if not (_parts(space) or _has_fixed_size(space)):
        yield path
    for key, part in _parts(space).items():
        yield from _left_out(part, f"{path}[{key!r}]")


def _stacks_frames(environment: gymnasium.Env) -> bool:
    """Whether the wrapper that last changed the observations stacks them as a `FrameStack` says."""
    while isinstance(environment, gymnasium.Wrapper) and environment._observation_space is None:
        if isinstance(environment, gymnasium.ObservationWrapper):
            return False
        environment = environment.env
    return isinstance(environment, FrameStackObservation) and environment.padding_type == "reset"
