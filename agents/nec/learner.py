"""Neural Episodic Control (Pritzel et al. 2017, arXiv 1703.01988) as a value learner.

docs/nec.md gives the reason for each step that the paper does not have. Shapes: A actions, D numbers in a
key, K neighbours, B replayed steps.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from agents.interface import Observation
from agents.nec import memory as memories
from agents.nec import neighbours, rehearsal
from agents.nec.memory import MANY_TIMES, VARIED, Entries, Memory
from agents.nec.recall import Recall
from agents.values import noise, returns
from agents.values import timeline as timelines
from agents.values.estimator import Estimator, Weights, of_action
from agents.values.learner import GOES_ON, Percept
from agents.values.timeline import Timeline

FIRST_HOPE = 1e-3
"""In units of the first reward: the best return that is assumed until a higher one is seen."""


class Recent(NamedTuple):
    """What was thought at a step, kept until the N steps after it have completed its return."""

    key: Array
    priors: Array
    hash: Array
    value: Array
    """The best action's."""


class Written(NamedTuple):
    """What the memory was told of a step of the timeline."""

    place: Array
    """Of its entry. Another may have taken it since."""
    hash: Array
    target: Array


class Replayed(NamedTuple):
    """Steps that are drawn for an update. All are [B]."""

    time: Array
    acted: Array
    """False for an episode's last observation, and for a step that has not been written yet."""
    action: Array
    hash: Array
    place: Array
    """Of its entry, or a negative number of its own if it has none."""
    entry: Entries
    target: Array


class NECState(NamedTuple):
    weights: Weights
    optimiser: Any
    memory: Memory
    timeline: Timeline
    written: Written
    recent: Recent
    hope: Array
    """The best return so far."""
    seed: Array


@dataclass(frozen=True)
class NECLearner:
    estimator: Estimator
    actions: int
    settings: Any
    """Completed `NECSettings`."""
    accelerated: bool = False

    @property
    def observation(self) -> Observation:
        return self.estimator.observation

    @property
    def capacity(self) -> int:
        """For each action."""
        return self.settings.capacity // self.actions

    @property
    def recall(self) -> Recall:
        return Recall(self.settings, min(self.settings.neighbours, self.capacity), self.accelerated)

    def init(self, key: Array) -> NECState:
        settings, steps = self.settings, self.settings.timeline_capacity(self.observation)
        slots = neighbours.slots_for(self.capacity, self.recall.neighbours)
        bits, real = jnp.uint32(0), jnp.float32(0)
        return NECState(
            *self.estimator.init(key),
            memory=memories.empty(self.actions, settings.key_size, slots, settings.memory_learning_rate > 0),
            timeline=timelines.init(self.observation, steps),
            written=timelines.ring(Written(jnp.int32(0), bits, real), steps),
            recent=timelines.ring(
                Recent(jnp.zeros(settings.key_size), jnp.zeros(self.actions), bits, real),
                settings.horizon + 1,
            ),
            hope=jnp.float32(FIRST_HOPE),
            seed=noise.seed_from(jax.random.fold_in(key, 0)),
        )

    def update_due(self, calls: int) -> bool:
        return calls % self.settings.update_period == 0

    def values(self, state: NECState, observation: Array) -> Array:
        keys, priors = self._estimate(state.weights, observation[None])
        return self.recall.look_up(
            state.memory, keys, priors, memories.fingerprint(observation)[None]
        ).values[0]

    def step(self, state: NECState, percept: Percept, learn: bool) -> tuple[NECState, Array]:
        now, hash = state.timeline.time, memories.fingerprint(percept.observation)
        keys, priors = self._estimate(state.weights, percept.observation[None])
        found = self.recall.look_up(state.memory, keys, priors, hash[None])
        state, found = lax.optimization_barrier((state, found))
        state = state._replace(
            memory=memories.with_entries(state.memory, found.near.places.ravel(), used=now),
            timeline=timelines.append(state.timeline, percept),
            recent=timelines.write(state.recent, now, Recent(keys[0], priors[0], hash, found.values.max())),
        )
        state = lax.optimization_barrier(self._remember(state, now - self.settings.horizon))
        return self._learn(state) if learn else state, self.recall.optimistic(found, state.hope)[0]

    def _estimate(self, weights: Weights, observations: Array) -> tuple[Array, Array]:
        """The keys [B, D] and the priors [B, A]."""
        keys, priors = self.estimator.estimate(weights, observations)
        return keys, priors if priors.size else jnp.zeros((len(keys), self.actions))

    def _remember(self, state: NECState, time: Array) -> NECState:
        """Write the step whose return has just become known."""
        settings, memory = self.settings, state.memory
        times = time + 1 + jnp.arange(settings.horizon)
        then, thoughts = timelines.read(state.recent, time), timelines.read(state.recent, times)
        later = timelines.read(state.timeline.steps, times)
        discounts, traces = later.discounts(settings.discount), settings.trace * (later.ending == GOES_ON)
        target = returns.lambda_returns(later.reward, discounts, thoughts.value, traces, thoughts.value[-1])[
            0
        ]
        acted = (time >= 0) & (timelines.read(state.timeline.steps.ending, time) == GOES_ON)

        place, known = memories.locate(
            memory, later.action[0], then.hash, then.key, self.capacity, settings.replacement
        )
        old = memories.read(memory.entries, place)
        outcome = thoughts.hash[0] + memories.fingerprint(later.reward[0]) | 1
        entry = Entries(
            target,
            then.priors[later.action[0]],
            1 + known * old.visits,
            then.hash,
            outcome,
            time,
            used=times[-1],
        )
        entry = entry._replace(outcome=jnp.where(known & (outcome != old.outcome), VARIED, outcome))
        one_step = later.reward[0] + discounts[0] * thoughts.value[0]
        value = old.value + self.recall.step_size(entry) * (
            self.recall.target(entry, target, one_step) - old.value
        )
        entry = entry._replace(value=jnp.where(known, value, target), time=jnp.where(known, MANY_TIMES, time))
        return state._replace(
            memory=memories.store(memory, place, entry, then.key, acted, ~known, settings.rekeys),
            written=timelines.write(state.written, time, Written(place, then.hash, target)),
            hope=jnp.maximum(state.hope, acted * target),
        )

    def _learn(self, state: NECState) -> NECState:
        timeline, seed = state.timeline, noise.fold(state.seed, state.timeline.time)
        span = (
            timelines.oldest(timeline, self.observation.shape[0]),
            timeline.time - 1 - self.settings.horizon,
        )
        if self.settings.rehearsal:
            times = rehearsal.draw(noise.fold(seed, 0), self.settings.segments, *span)
            state = lax.optimization_barrier(self._rehearse(state, times))
        return self._descend(state, timelines.draw(noise.uniform(seed, self.settings.batch_size), *span))

    def _replay(self, state: NECState, times: Array) -> tuple[Replayed, Array]:
        """The steps at these times, and their observations."""
        timeline, written = state.timeline, timelines.read(state.written, times)
        entry, action = (
            memories.read(state.memory.entries, written.place),
            timelines.read(timeline.steps.action, times + 1),
        )
        acted = (times < timeline.time - self.settings.horizon) & (
            timelines.read(timeline.steps.ending, times) == GOES_ON
        )
        stored = acted & (entry.hash == written.hash)
        target = jnp.where(stored & bool(self.settings.rehearsal), entry.value, written.target)
        steps = Replayed(
            times, acted, action, written.hash, jnp.where(stored, written.place, ~times), entry, target
        )
        return steps, timelines.observations(timeline, times, self.observation.shape)

    def _rehearse(self, state: NECState, times: Array) -> NECState:
        """Work out anew the returns along segments [steps, segments], and move their entries that way."""
        steps, observations = self._replay(state, times.ravel())
        keys, priors = self._estimate(state.weights, observations)
        found = self.recall.look_up(state.memory, keys, priors, steps.hash, steps.time)
        later = timelines.read(state.timeline.steps, times[:-1] + 1)
        gaps = (found.values.max(1) - of_action(found.values, steps.action)) / state.weights.moments.spread
        traces = steps.acted * rehearsal.traces(self.settings.trace, found.visits.any(1), gaps)
        values, traces, old = (
            each.reshape(times.shape) for each in (found.values.max(1), traces, steps.target)
        )
        discounts = later.discounts(self.settings.discount)
        whole = returns.lambda_returns(later.reward, discounts, values[1:], traces[1:], old[-1])

        # Each segment's last step only completes the returns of the others.
        steps, keys, priors = jax.tree.map(lambda rows: rows[: whole.size], (steps, keys, priors))
        whole, one_step = whole.ravel(), (later.reward + discounts * values[1:]).ravel()
        targets = jnp.where(steps.place < 0, whole, self.recall.target(steps.entry, whole, one_step))
        shared = (
            steps.place >= 0
        ) & self.settings.count_visits  # Its entry is the mean of many steps' returns.
        rates = self.settings.rehearsal * jnp.where(shared, self.recall.step_size(steps.entry), 1)
        moved, first = rehearsal.merge(steps.place, steps.target, targets, rates)
        first &= steps.acted
        memory = memories.with_entries(state.memory, steps.place, first & (steps.place >= 0), value=moved)
        target = memories.put(state.written.target, steps.time % len(state.written.target), moved, first)
        return state._replace(
            memory=self._rekey(memory, steps, keys, priors), written=state.written._replace(target=target)
        )

    def _descend(self, state: NECState, times: Array) -> NECState:
        """One gradient step on the error of the estimates for these steps."""
        steps, observations = self._replay(state, times)
        memory, weights = state.memory, self.estimator.seen(state.weights, observations)
        moments = weights.moments.seen(steps.target, steps.acted)
        (keys, priors), pull_back = jax.vjp(
            lambda params: self._estimate(weights._replace(params=params), observations),
            weights.params,
        )
        places, searched = self.recall.search_one(memory, steps.action, keys, steps.hash, steps.time)
        entries = memories.read(memory.entries, places)

        def loss(keys: Array, priors: Array, their_keys: Array, their_values: Array) -> Array:
            squared = jnp.square(keys[:, None] - their_keys).sum(-1)
            squared = jnp.where((searched == 0) | (searched == neighbours.ABSENT), searched, squared)
            prior = of_action(priors, steps.action)
            estimates = self.recall.mean(
                squared, entries._replace(value=their_values), lax.stop_gradient(prior)
            )
            errors = [estimates, prior] if self.settings.prior == "network" else [estimates]
            return sum(moments.loss(each, steps.target, steps.acted) for each in errors)  # type: ignore[return-value]

        gradients = jax.grad(loss, range(4))(keys, priors, memories.keys_at(memory, places), entries.value)
        memory, (gradient,), gradients = lax.optimization_barrier(
            (memory, pull_back(gradients[:2]), gradients)
        )
        if rate := self.settings.memory_learning_rate:
            to_keys = gradients[2].reshape(places.size, -1)
            memory = lax.optimization_barrier(
                memories.descend(memory, places.ravel(), to_keys, gradients[3].ravel(), rate)
            )
        weights, optimiser = self.estimator.descend(weights, state.optimiser, gradient, moments)
        return state._replace(
            weights=weights, optimiser=optimiser, memory=self._rekey(memory, steps, keys, priors)
        )

    def _rekey(self, memory: Memory, steps: Replayed, keys: Array, priors: Array) -> Memory:
        if not self.settings.rekeys:
            return memory
        wanted = rehearsal.firsts(steps.place) & (steps.place >= 0)
        memory = memories.with_entries(memory, steps.place, wanted, prior=of_action(priors, steps.action))
        return memories.with_keys(memory, steps.place, keys, wanted)
