"""Neural Episodic Control (Pritzel et al. 2017, arXiv 1703.01988) as a value learner.

With `rehearsal` and `reach` at 0, and `leave_out` and `rekey` off, this is the paper's algorithm.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import optax
from jax import Array, lax

from agents.interface import Observation
from agents.nec import memory as memories
from agents.nec.memory import Memory
from agents.nec.neighbours import Inverse, Kernel, blend, nearest
from agents.values import noise, replay, returns
from agents.values.learner import GOES_ON, Percept

FIRST_SLOTS = 4096
"""Over all the actions. Each size is compiled anew, which costs more than a search this small."""


class Moment(NamedTuple):
    """A call, kept until the N calls after it have completed its target."""

    percept: Percept
    key: Array
    value: Array
    """The best action's."""


class Sequel(NamedTuple):
    """What followed an action: enough to work its target out again."""

    reward: Array
    discount: Array
    observation: Array


class Experience(NamedTuple):
    """A row of the replay."""

    observation: Array
    action: Array
    slot: Array
    """Where its entry was written. Another may have replaced it since."""
    outcome: Any
    """The target or, for rehearsal, a `Sequel`."""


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
    """An encoder, and for each action a memory of keys and values. `NECSettings` describes the fields."""

    encoder: nn.Module
    """Maps observations [batch, ...] to keys [batch, key size]."""
    observation: Observation
    actions: int
    capacity: int
    """For each action."""
    neighbours: int
    horizon: int
    discount: float
    alpha: float
    batch_size: int
    replay_capacity: int
    learning_rate: float
    memory_learning_rate: float
    update_period: int = 1
    kernel: Kernel = field(default_factory=Inverse)
    replacement: memories.Replacement = memories.least_recently_used
    reach: float = 0.0
    rehearsal: float = 0.0
    leave_out: bool = False
    rekey: bool = False

    def init(self, key: Array) -> NECState:
        observation = jnp.zeros(self.observation.shape, jax.dtypes.canonicalize_dtype(self.observation.dtype))
        keys, params = self.encoder.init_with_output(key, observation[None])
        whole, real = jnp.int32(0), jnp.float32(0)
        slots = memories.slots_for(max(FIRST_SLOTS // self.actions, self.neighbours), self.capacity)
        row = Experience(
            observation, whole, whole, Sequel(real, real, observation) if self.rehearsal else real
        )
        return NECState(
            params=params,
            optimiser=self._optimiser().init(params),
            memory=memories.empty(self.actions, keys.shape[1], slots),
            replay=replay.init(row, self.replay_capacity),
            recent=replay.init(
                Moment(Percept(observation, whole, real, whole), keys[0], real), self.horizon + 1
            ),
            calls=whole,
            seed=noise.seed_from(jax.random.fold_in(key, 0)),
        )

    def update_due(self, calls: int) -> bool:
        return calls % self.update_period == 0

    def spare(self, state: NECState) -> Array:
        slots = state.memory.slots
        return jnp.int32(2**31 - 1) if slots >= self.capacity else slots - state.memory.count.max()

    def grow(self, state: NECState) -> NECState:
        slots = memories.slots_for(state.memory.slots + 1, self.capacity)
        return state._replace(memory=memories.resize(state.memory, slots))

    def step(self, state: NECState, percept: Percept, learn: bool) -> tuple[NECState, Array]:
        state = state._replace(calls=state.calls + 1)
        batch = replay.sample(state.replay, noise.fold(state.seed, state.calls), self.batch_size)
        observations = percept.observation[None]
        if learn and self.rehearsal:  # One search serves both the action and the batch's targets.
            observations = jnp.concatenate([observations, batch.outcome.observation])
        keys = self._encode(state.params, observations)
        values, slots = self._look_up(state.memory, keys)
        # Here and below, a barrier keeps an array's reads ahead of its writes, which then need no copy.
        state, values, slots = lax.optimization_barrier((state, values, slots))
        state = state._replace(
            memory=memories.touch(state.memory, jnp.arange(self.actions), slots[:, 0], state.calls),
            recent=replay.add(state.recent, Moment(percept, keys[0], values[:, 0].max())),
        )
        if learn:
            state = lax.optimization_barrier(self._learn(state, batch, values[:, 1:].max(0)))
        return self._remember(state), values[:, 0]

    def _look_up(self, memory: Memory, keys: Array) -> tuple[Array, Array]:
        """Each action's value [A, B] for the keys [B, D], and the neighbours' slots [A, B, K]."""
        actions, queries = jnp.arange(self.actions).repeat(len(keys)), jnp.tile(keys, (self.actions, 1))
        near = nearest(memory, actions, queries, self.neighbours)
        values = blend(queries, near, self.kernel, self.reach).reshape(self.actions, len(keys))
        return values, near.slots.reshape(*values.shape, -1)

    def _remember(self, state: NECState) -> NECState:
        """Write the oldest of the recent moments, whose target is now known."""
        recent, percepts = state.recent.rows, state.recent.rows.percept
        order = (state.recent.cursor.astype(jnp.int32) + jnp.arange(self.horizon + 1)) % (self.horizon + 1)
        first, later = order[0], order[1:]
        reward, discount, last = returns.n_step(percepts.reward[later], percepts.ending[later], self.discount)
        target = reward + discount * recent.value[later[last]]
        observation, action = percepts.observation[first], percepts.action[later[0]]
        acted = (state.recent.size > self.horizon) & (percepts.ending[first] == GOES_ON)
        memory, slot = memories.write(
            state.memory,
            memories.Entry(action, recent.key[first], memories.fingerprint(observation), target),
            acted,
            state.calls,
            capacity=self.capacity,
            alpha=self.alpha,
            replacement=self.replacement,
        )
        outcome = Sequel(reward, discount, percepts.observation[later[last]]) if self.rehearsal else target
        row = Experience(observation, action, slot, outcome)
        return state._replace(memory=memory, replay=replay.add(state.replay, row, acted))

    def _learn(self, state: NECState, batch: Experience, later: Array) -> NECState:
        """One update. For rehearsal, `later` [B] holds the best value at the end of each sequel."""
        memory, filled = state.memory, state.replay.size > 0
        hashes = jax.vmap(memories.fingerprint)(batch.observation)
        stored = filled & (memory.hashes[batch.action, :, batch.slot] == hashes).all(1)
        own = jnp.where(stored, batch.slot, memory.slots)  # A write out of bounds is dropped.
        targets = batch.outcome
        if self.rehearsal:
            memory, targets = self._rehearse(memory, batch, own, later)

        queries, pull_back = jax.vjp(lambda params: self._encode(params, batch.observation), state.params)
        near = nearest(memory, batch.action, queries, self.neighbours)
        if self.leave_out:
            near = near._replace(filled=near.filled & (near.slots != own[:, None]))

        def loss(queries: Array, keys: Array, values: Array) -> Array:
            estimates = blend(queries, near._replace(keys=keys, values=values), self.kernel, self.reach)
            assert estimates.shape == targets.shape
            return jnp.square(estimates - targets).mean()

        to_queries, to_keys, to_values = jax.grad(loss, (0, 1, 2))(queries, near.keys, near.values)
        memory, (to_params,), to_keys, to_values = lax.optimization_barrier(
            (memory, pull_back(to_queries), to_keys, to_values)
        )
        changes, optimiser = self._optimiser().update(to_params, state.optimiser)
        memory = memories.descend(
            memory, batch.action, near.slots, to_keys, to_values, self.memory_learning_rate
        )
        if self.rekey:
            memory = memory._replace(keys=memory.keys.at[batch.action, :, own].set(queries, mode="drop"))
        return state._replace(
            params=optax.apply_updates(state.params, changes), optimiser=optimiser, memory=memory
        )

    def _rehearse(self, memory: Memory, batch: Experience, own: Array, later: Array) -> tuple[Memory, Array]:
        """Move the batch's own entries toward returns that are completed by the present values.

        The new values are also what the gradient aims at: as running means, they vary less than one return.
        """
        targets = batch.outcome.reward + batch.outcome.discount * later
        values = memory.values[batch.action, batch.slot]
        targets = jnp.where(own < memory.slots, values + self.rehearsal * (targets - values), targets)
        memory, targets = lax.optimization_barrier((memory, targets))
        return memory._replace(values=memory.values.at[batch.action, own].set(targets, mode="drop")), targets

    def _encode(self, params: Any, observations: Array) -> Any:
        return self.encoder.apply(params, observations)

    def _optimiser(self) -> optax.GradientTransformation:
        return optax.rmsprop(self.learning_rate, memories.RMS_DECAY, memories.RMS_EPSILON)
