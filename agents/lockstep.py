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
from agents.values.compiled import program, size_in_bytes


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
        largest = max(map(size_in_bytes, states))
        # An update needs about as much again as the state.
        devices.require_memory(2 * lanes * largest, first.device, f"{lanes:,} seeds in lockstep")
        for lane, state in enumerate(states):
            while size_in_bytes(state) < largest:
                states[lane] = state = program(first.learner, first.device, False).grow(state)
        states += states[:1] * (lanes - len(agents))

        self._program = program(first.learner, first.device, True)
        stack = jax.tree.leaves(jax.tree.map(lambda *leaves: np.stack(leaves), *states))
        self._stack, self._spare = jax.device_put(stack, self._program.device), 0
        self._records = np.zeros(lanes, self._program.record)
        self._agents: list[ValueAgent | None] = list(agents)
        self._readers = [functools.partial(self._read, lane) for lane in range(len(agents))]
        for agent, reader in zip(agents, self._readers, strict=True):
            agent.values.lend(reader)

    def step(self, inputs: Sequence[tuple[Any, ...] | None]) -> list[int | None]:
        """Each agent's reply to the arguments of its `step`.

        An agent whose input is None has finished: it gets its state back, and its lane idles from then on.
        """
        going, learning = [], []
        for lane, (agent, arguments) in enumerate(zip(self._agents, inputs, strict=True)):
            if arguments is None:
                self._release(lane)
            elif agent is None or agent.values.borrower is not self._readers[lane]:
                raise ValueError(f"the agent in lane {lane} has left the lockstep, and cannot come back")
            else:
                self._records[lane] = agent.perceive(*arguments)
                going.append((lane, agent))
                if agent.values.count_call():
                    learning.append(lane)
        replies: list[int | None] = [None] * len(inputs)
        if going:
            values = self._call(learning, len(going))
            for lane, agent in going:
                replies[lane] = agent.act(values[lane])
        return replies

    def _call(self, learning: list[int], going: int) -> np.ndarray:
        if not self._spare:
            self._stack, self._spare = self._program.make_room(self._stack)
        self._spare -= 1
        # A copy, since on a CPU the device may keep the memory that it is given.
        records = self._records.view(np.uint8).reshape(len(self._records), -1).copy()
        step = self._program.step
        if len(learning) in (0, going):
            self._stack, values = step[bool(learning)](self._stack, records)
        else:  # Lanes resumed at different steps, or frozen. Each must round as if all were like it.
            learns = np.isin(np.arange(len(records)), learning)
            without = step[False](_copy(self._stack), records)
            self._stack, values = _select(learns, step[True](self._stack, records), without)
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
