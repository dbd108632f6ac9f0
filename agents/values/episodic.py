"""Neural Episodic Control (Pritzel et al. 2017, arXiv 1703.01988) as a value learner."""

import functools
from dataclasses import dataclass
from typing import Any, NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import optax
from jax import Array

from agents.interface import Observation
from agents.values import memory as memories
from agents.values import neighbours, noise, replay, returns
from agents.values.learner import GOES_ON, Percept
from agents.values.memory import Memory
from agents.values.neighbours import Neighbours
from agents.values.settings import NECSettings

FIRST_SLOTS = 2048
"""Over all the actions. Each size is compiled anew, which costs more than a search this small."""


class Moment(NamedTuple):
    """A call, kept until the N calls after it have completed its target."""

    percept: Percept
    key: Array
    value: Array
    """The best action's."""


class Experience(NamedTuple):
    """A row of the replay."""

    observation: Array
    action: Array
    slot: Array
    """Where its entry was written. Another may have replaced it since."""
    hash: Array
    target: Array
    reward: Array
    discount: Array
    later: Array


class NECState(NamedTuple):
    params: Any
    optimiser: Any
    memory: Memory
    replay: replay.Replay
    recent: replay.Replay
    """The last N + 1 moments."""
    calls: Array
    seed: Array


@dataclass(frozen=True)
class NECLearner:
    """An encoder, and for each action a memory of keys and values."""

    encoder: nn.Module
    """Maps observations [batch, ...] to keys [batch, key size]."""
    observation: Observation
    actions: int
    settings: Any

    @property
    def capacity(self) -> int:
        """For each action."""
        return self.settings.capacity // self.actions

    def init(self, key: Array) -> NECState:
        observation = jnp.zeros(self.observation.shape, jax.dtypes.canonicalize_dtype(self.observation.dtype))
        keys, params = self.encoder.init_with_output(key, observation[None])
        whole, real = jnp.int32(0), jnp.float32(0)
        slots = memories.slots_for(max(FIRST_SLOTS // self.actions, self.settings.neighbours), self.capacity)
        row = Experience(observation, whole, whole, jnp.zeros(2, jnp.uint32), real, real, real, observation)
        moment = Moment(Percept(observation, whole, real, whole), keys[0], real)
        return NECState(
            params=params,
            optimiser=self._optimiser().init(params),
            memory=memories.empty(self.actions, keys.shape[1], slots),
            replay=replay.init(row, self.settings.replay_capacity),
            recent=replay.init(moment, self.settings.horizon + 1),
            calls=whole,
            seed=noise.seed_from(jax.random.fold_in(key, 0)),
        )

    def update_due(self, calls: int) -> bool:
        return calls % self.settings.update_period == 0

    def spare(self, state: NECState) -> Array:
        slots = state.memory.values.shape[1]
        return jnp.int32(2**31 - 1) if slots >= self.capacity else slots - state.memory.count.max()

    def grow(self, state: NECState) -> NECState:
        slots = memories.slots_for(state.memory.values.shape[1] + 1, self.capacity)
        return state._replace(memory=memories.resize(state.memory, slots))

    def step(self, state: NECState, percept: Percept, learn: bool) -> tuple[NECState, Array]:
        state = state._replace(calls=state.calls + 1)
        if learn:
            state = self._learn(state)
        key = self._encode(state.params, percept.observation[None])
        values, slots = self._look_up(state.memory, key)
        state = state._replace(
            memory=memories.touch(state.memory, jnp.arange(self.actions), slots, state.calls),
            recent=replay.add(state.recent, Moment(percept, key[0], values.max())),
        )
        return self._remember(state), values[0]

    def _look_up(self, memory: Memory, keys: Array) -> tuple[Array, Array]:
        """Each action's value [B, A] for the keys [B, D], and the neighbours' slots [B * A, K]."""
        actions, queries = jnp.tile(jnp.arange(self.actions), len(keys)), keys.repeat(self.actions, 0)
        near = neighbours.nearest(memory, actions, queries, self.settings.neighbours)
        return self._blend(queries, near).reshape(len(keys), -1), near.slots

    def _remember(self, state: NECState) -> NECState:
        """Write the oldest of the recent moments, whose target is now known."""
        settings, recent = self.settings, state.recent.rows
        order = (state.recent.cursor + jnp.arange(settings.horizon + 1)) % (settings.horizon + 1)
        first, later, percepts = order[0], order[1:], recent.percept
        reward, discount, last = returns.n_step(percepts.reward[later], percepts.ending[later], settings.discount)
        target = reward + discount * recent.value[later[last]]
        observation, action = percepts.observation[first], percepts.action[later[0]]
        acted = (state.recent.size > settings.horizon) & (percepts.ending[first] == GOES_ON)
        entry = memories.Entry(action, recent.key[first], memories.fingerprint(observation), target)
        memory, slot = memories.write(
            state.memory,
            entry,
            acted,
            state.calls,
            capacity=self.capacity,
            alpha=settings.alpha,
            replacement=memories.nearest_key if settings.replacement == "nearest" else memories.least_recently_used,
        )
        row = Experience(observation, action, slot, entry.hash, target, reward, discount, percepts.observation[later[last]])
        return state._replace(memory=memory, replay=replay.add(state.replay, row, acted))

    def _learn(self, state: NECState) -> NECState:
        settings, memory = self.settings, state.memory
        batch = replay.sample(state.replay, noise.fold(state.seed, state.calls), settings.batch_size)
        size = memory.values.shape[1]
        stored = (memory.hashes[batch.action, :, batch.slot] == batch.hash).all(1) & (state.replay.size > 0)
        own = jnp.where(stored, batch.slot, size)
        targets = batch.target
        if n := settings.rehearsals:
            later, _ = self._look_up(memory, self._encode(state.params, batch.later[:n]))
            fresh = batch.reward[:n] + batch.discount[:n] * later.max(1)
            old = memory.values[batch.action[:n], batch.slot[:n]]
            memory = memory._replace(values=memory.values.at[batch.action[:n], own[:n]].set(old + settings.beta * (fresh - old), mode="drop"))
            targets = jnp.where(stored, memory.values[batch.action, batch.slot], targets) if settings.own_target else targets
            if not settings.own_target: targets = targets.at[:n].set(fresh)

        queries, pull_back = jax.vjp(lambda params: self._encode(params, batch.observation), state.params)
        near = neighbours.nearest(memory, batch.action, queries, settings.neighbours)
        if settings.leave_out:
            near = near._replace(filled=near.filled & (near.slots != own[:, None]))

        def loss(queries: Array, keys: Array, values: Array) -> Array:
            estimates = self._blend(queries, near._replace(keys=keys, values=values))
            assert estimates.shape == targets.shape
            return jnp.square(estimates - targets).mean()

        to_queries, to_keys, to_values = jax.grad(loss, (0, 1, 2))(queries, near.keys, near.values)
        changes, optimiser = self._optimiser().update(pull_back(to_queries)[0], state.optimiser)
        memory = memories.descend(memory, batch.action, near.slots, to_keys, to_values, settings.memory_learning_rate)
        if settings.rekey:
            memory = memory._replace(keys=memory.keys.at[batch.action, :, own].set(queries, mode="drop"))
        return state._replace(params=optax.apply_updates(state.params, changes), optimiser=optimiser, memory=memory)

    def _encode(self, params: Any, observations: Array) -> Any:
        return self.encoder.apply(params, observations)

    def _blend(self, queries: Array, near: Neighbours) -> Array:
        kernel: neighbours.Kernel = neighbours.inverse_kernel
        if self.settings.kernel == "gaussian":
            kernel = functools.partial(neighbours.gaussian_kernel, bandwidth=self.settings.bandwidth)
        return neighbours.blend(queries, near, kernel, self.settings.reach)

    def _optimiser(self) -> optax.GradientTransformation:
        return optax.rmsprop(self.settings.learning_rate, memories.RMS_DECAY, memories.RMS_EPSILON)
