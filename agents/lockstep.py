"""Many seeds of one agent, stepped through one `vmap` of its value learner."""

import functools
from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from agents import devices
from agents.checks import require_count
from agents.values.agent import ValueAgent
from agents.values.compiled import Mode, program, size_in_bytes


class Lockstep:
    """Agents that differ only in their seed and state, with one device call a step for all of them.

    Between steps each agent can still be saved or frozen. Rounding may depend on the number of lanes, so
    `lanes` can add idle ones; it does not depend on what the other lanes hold.
    """

    def __init__(self, agents: Sequence[Any], lanes: int | None = None) -> None:
        if not agents or not all(isinstance(agent, ValueAgent) for agent in agents):
            raise ValueError("lockstep needs one or more agents of the kind of controller, nec or dqn")
        first = agents[0].values
        if any((each.values.learner, each.values.device) != (first.learner, first.device) for each in agents):
            raise ValueError("agents in lockstep must have the same settings and device")
        if len({id(agent) for agent in agents}) < len(agents):
            raise ValueError("an agent cannot take two lanes")
        lanes = len(agents) if lanes is None else lanes
        require_count("the number of lanes", lanes, least=len(agents))

        states = [agent.values.state for agent in agents]
        # An update needs about as much again as the state.
        devices.require_memory(
            2 * lanes * size_in_bytes(states[0]), first.device, f"{lanes:,} seeds in lockstep"
        )
        states += states[:1] * (lanes - len(agents))

        self._program = program(first.learner, first.device, True)
        stack = jax.tree.leaves(jax.tree.map(lambda *leaves: np.stack(leaves), *states))
        self._stack = jax.device_put(stack, self._program.device)
        self._records = np.zeros(lanes, self._program.record)
        self._agents: list[ValueAgent | None] = list(agents)
        self._readers = [functools.partial(self._read, lane) for lane in range(len(agents))]
        for agent, reader in zip(agents, self._readers, strict=True):
            agent.values.lend(reader)

    def step(self, inputs: Sequence[tuple[Any, ...] | None]) -> list[int | None]:
        """Each agent's reply to the arguments of its `step`.

        An agent whose input is None has finished: it gets its state back, and its lane idles from then on.
        """
        going: list[tuple[int, ValueAgent]] = []
        modes: dict[Mode, list[int]] = {}
        for lane, (agent, arguments) in enumerate(zip(self._agents, inputs, strict=True)):
            if arguments is None:
                self._release(lane)
            elif agent is None or agent.values.borrower is not self._readers[lane]:
                raise ValueError(f"the agent in lane {lane} has left the lockstep, and cannot come back")
            else:
                self._records[lane] = agent.perceive(*arguments)
                going.append((lane, agent))
                modes.setdefault(agent.values.count_call(), []).append(lane)
        replies: list[int | None] = [None] * len(inputs)
        if going:
            values = self._call(modes)
            for lane, agent in going:
                replies[lane] = agent.act(values[lane])
        return replies

    def _call(self, modes: dict[Mode, list[int]]) -> np.ndarray:
        # A copy, since on a CPU the device may keep the memory that it is given.
        records = self._records.view(np.uint8).reshape(len(self._records), -1).copy()
        # Lanes resumed at different steps, or frozen, differ in mode. Each must round as if all were like it.
        *others, last = modes
        aside = [self._program.step[mode](_copy(self._stack), records) for mode in others]
        result = self._program.step[last](self._stack, records)
        for mode, other in zip(others, aside, strict=True):
            result = _select(np.isin(np.arange(len(records)), modes[mode]), other, result)
        self._stack, values = result
        return np.asarray(values)

    def _read(self, lane: int) -> Any:
        return self._program.unflatten(_take(self._stack, lane))

    def _release(self, lane: int) -> None:
        if (agent := self._agents[lane]) is not None:
            agent.values.state = agent.values.state
            self._agents[lane] = None


@jax.jit
def _take(stack: Any, lane: Array) -> Any:
    return jax.tree.map(lambda leaf: leaf[lane], stack)


@jax.jit
def _copy(stack: Any) -> Any:
    return jax.tree.map(jnp.copy, stack)


@functools.partial(jax.jit, donate_argnums=1)
@jax.vmap
def _select(first: Array, one: Any, other: Any) -> Any:
    return jax.tree.map(functools.partial(jnp.where, first), one, other)
