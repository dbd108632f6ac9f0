"""The plainest Q-network."""

import flax.linen as nn
from jax import Array


class MLP(nn.Module):
    """Dense layers with ReLU between them: [batch, features] to [batch, sizes[-1]]."""

    sizes: tuple[int, ...]

    @nn.compact
    def __call__(self, features: Array) -> Array:
        for size in self.sizes[:-1]:
            features = nn.relu(nn.Dense(size)(features))
        return nn.Dense(self.sizes[-1])(features)
