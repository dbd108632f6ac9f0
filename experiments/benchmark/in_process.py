"""Timings through Python that load JAX. `Bench.in_process` calls each in a process of its own."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import agents
import env

Clock = Callable[[], float]


def agent_steps(now: Clock, device: str, name: str, steps: int, settings: dict[str, Any]) -> float:
    """The seconds of an agent's first steps on the curriculum. A first run has compiled what they need."""
    for _ in range(2):
        teacher, agent = env.Environment(), agents.make(name, device=device, **settings)
        byte, reward = teacher.reset(), 0
        began = now()
        for _ in range(steps):
            byte, reward = (teacher.reset(), 0) if teacher.done else teacher.step(agent.step(byte, reward))
    return now() - began


def full_memory(now: Clock, device: str, entries: int, steps: int) -> tuple[float, float]:
    """The seconds a step of `nec` on CartPole with `entries` for each action, and its memory's megabytes.

    Playing until it is full would take hours, so it is filled with scattered copies of early entries.
    """
    import gymnasium
    import jax

    cart = gymnasium.make("CartPole-v1")
    seen = agents.Observation((4,), np.float32)
    agent: Any = agents.make_control("nec", seen, 2, device=device, capacity=2 * entries, update_period=1)
    inputs: tuple[Any, ...] = cart.reset(seed=0)[0], 0.0, False, False

    def play(count: int) -> float:
        nonlocal inputs
        began = now()
        for _ in range(count):
            action = agent.step(*inputs)
            inputs = (cart.reset()[0], 0.0, False, False) if any(inputs[2:]) else cart.step(action)[:4]
        return (now() - began) / count

    play(300)
    state, generator = agent.values.state, np.random.default_rng(0)
    early = jax.device_get(state.memory)
    places, written = np.arange(early.keys.shape[1]), 2 * early.count.min()
    copied = 2 * generator.integers(written // 2, size=len(places)) + places % 2  # Under the same action.
    keys = early.keys[:-1, copied]
    keys += early.keys[:-1, :written].std() / 10 * generator.standard_normal(keys.shape, np.float32)
    full = early._replace(
        keys=np.vstack([keys, np.square(keys).sum(0)]),
        entries=jax.tree.map(lambda leaf: leaf[copied], early.entries),
        count=np.full_like(early.count, entries),
    )
    agent.values.state = jax.device_put(state._replace(memory=full), agents.devices.select(device))
    megabytes = sum(array.nbytes for array in jax.tree.leaves(full)) / 1e6
    del state, early, full, keys
    play(2)
    return play(steps), megabytes


def bare_game(now: Clock, device: str, game: str, steps: int) -> float:
    """The seconds of random play with Gymnasium's preprocessing, and no run around it."""
    import gymnasium

    emulator = gymnasium.make(f"ale_py:{game}", frameskip=1, repeat_action_probability=0.0)
    frames = gymnasium.wrappers.FrameStackObservation(gymnasium.wrappers.AtariPreprocessing(emulator), 4)
    frames.reset(seed=0)
    frames.action_space.seed(0)
    began = now()
    for _ in range(steps):
        if any(frames.step(frames.action_space.sample())[2:4]):
            frames.reset()
    return now() - began


TIMINGS: dict[str, Callable[..., Any]] = {
    timing.__name__: timing for timing in (agent_steps, full_memory, bare_game)
}

if __name__ == "__main__":
    cpu_time, *arguments = json.loads(sys.argv[2])
    print(json.dumps(TIMINGS[sys.argv[1]](time.process_time if cpu_time else time.perf_counter, *arguments)))
