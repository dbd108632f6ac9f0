"""From the entries that a search finds to the value of each action. Shapes are as in `neighbours`."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import jax.numpy as jnp
from jax import Array

from agents.nec import memory as memories
from agents.nec import neighbours
from agents.nec.memory import VARIED, Entries, Memory
from agents.nec.neighbours import ABSENT, Gaussian, Inverse, Neighbours
from agents.values.estimator import of_action

FAMILIAR_VISITS = 3
"""After this many visits to a state, optimism there has half of its full strength."""
NO_WEIGHT = -1e30
"""As a logit. Being finite, it leaves the mean of nothing at the prior."""


class Found(NamedTuple):
    near: Neighbours
    values: Array  # [B, A]
    visits: Array  # [B, A]: how often each action was taken in this very state


@dataclass(frozen=True)
class Recall:
    settings: Any
    """Completed `NECSettings`."""
    neighbours: int
    accelerated: bool = False

    def search(self, memory: Memory, keys: Array, hashes: Array, times: Array | None = None) -> Neighbours:
        """`times` are those of replayed steps."""
        return neighbours.search(memory, keys, self.neighbours, *self._known(hashes, times), self.accelerated)

    def search_one(
        self, memory: Memory, actions: Array, keys: Array, hashes: Array, times: Array
    ) -> Neighbours:
        """The neighbours [B, K] under the actions [B] that were taken."""
        if len(memory.count) > len(keys):
            capacity, known = self.settings.capacity // len(memory.count), self._known(hashes, times)
            return neighbours.search_one(memory, capacity, actions, keys, self.neighbours, *known)
        return Neighbours(*(of_action(each, actions) for each in self.search(memory, keys, hashes, times)))

    def _known(self, hashes: Array, times: Array | None) -> tuple[Array | None, Array | None]:
        return hashes if self.settings.count_visits else None, times if self.settings.leave_out else None

    def look_up(
        self, memory: Memory, keys: Array, priors: Array, hashes: Array, times: Array | None = None
    ) -> Found:
        """`priors` are the network's values [B, A]."""
        near = self.search(memory, keys, hashes, times)
        entries = memories.read(memory.entries, near.places)
        visits = jnp.where(near.squared == 0, entries.visits, 0).sum(1)
        # The more often a state is visited, the less do other states tell of an action not tried there.
        doubt = jnp.where(visits == 0, visits.sum(1, keepdims=True), 0)
        return Found(near, self.mean(near.squared, entries, priors, doubt), visits)

    def mean(self, squared: Array, entries: Entries, prior: Array, doubt: Array | float = 0) -> Array:
        """The weighted mean [B, ...] over the neighbours [B, K, ...] and the prior.

        The prior stands at the distance `reach`, and `doubt` times more at distance 0.
        """
        settings = self.settings
        kernel = Gaussian(settings.bandwidth) if settings.kernel == "gaussian" else Inverse()
        exact = kernel(jnp.float32(0))
        logits = kernel(jnp.where(squared == ABSENT, 0, squared)) - exact
        logits += jnp.log(jnp.where(squared == 0, entries.visits, 1)) if settings.count_visits else 0
        logits = jnp.where(squared == ABSENT, -jnp.inf, logits)
        at_reach = kernel(jnp.square(settings.reach)) - exact if settings.reach else NO_WEIGHT
        surprises = entries.value - jnp.where(squared == 0, prior[:, None], entries.prior)
        return prior + neighbours.blend(logits, surprises, jnp.logaddexp(at_reach, jnp.log(doubt)))

    def optimistic(self, found: Found, hope: Array) -> Array:
        """The values, each moved toward `hope` by a share that falls as the action is tried in this state."""
        total = found.visits.sum(1, keepdims=True)
        share = self.settings.optimism * total / (total + FAMILIAR_VISITS) / (1 + found.visits)
        return found.values + share * jnp.maximum(hope - found.values, 0)

    def step_size(self, entry: Entries) -> Array:
        """The share by which a return moves an entry: as in a mean of its returns, until that is `alpha`."""
        return jnp.maximum(self.settings.count_visits / jnp.maximum(entry.visits, 1), self.settings.alpha)

    def target(self, entry: Entries, whole: Array, one_step: Array) -> Array:
        """Where chance decides what follows, the next state's value is far less noisy than a whole return."""
        return jnp.where((entry.outcome == VARIED) & self.settings.count_visits, one_step, whole)
