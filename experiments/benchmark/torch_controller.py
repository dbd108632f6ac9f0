"""The speed baseline: the published controller's choice and update in PyTorch, on made-up incidents.

No teacher and no model runs, which favours it. It takes a number of steps, and prints steps a second.
"""

import sys
import time

from agents.controller.settings import ControllerSettings

WARM_UP = 50


def steps_per_second(steps: int) -> float:
    import torch
    from torch import nn

    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    published = ControllerSettings()
    models, width, stored = len(published.models), published.width, published.replay_capacity
    table = nn.Embedding(256, width)
    layers = nn.Sequential(
        *(nn.Linear((1 + models) * width + models, width), nn.Dropout(published.first_dropout)),
        *(nn.Linear(width, width), nn.ReLU(), nn.Dropout(published.second_dropout)),
        *(nn.Linear(width, width), nn.ReLU()),
        nn.Linear(width, models),
    )
    weights = [*table.parameters(), *layers.parameters()]
    adam = torch.optim.Adam(weights, published.learning_rate, weight_decay=published.weight_decay, fused=True)
    codes, marks = torch.randint(32, 127, (stored, 1 + models)), torch.randint(2, (stored, models)).float()
    chosen, rewards = torch.randint(models, (stored, 1)), torch.randint(-1, 2, (stored,)).float()

    def values(rows: "slice | torch.Tensor") -> "torch.Tensor":
        return layers(torch.hstack([table(codes[rows]).flatten(1), marks[rows]]))

    for step in range(-WARM_UP, steps):
        if step == 0:
            began = time.perf_counter()
        rows = torch.randint(stored - 1, (published.batch_size,))
        with torch.no_grad():
            layers.eval()
            values(slice(step % stored, step % stored + 1)).argmax().item()
            layers.train()
            targets = rewards[rows] + published.discount * values(rows + 1).amax(1)
        adam.zero_grad()
        nn.functional.mse_loss(values(rows).gather(1, chosen[rows]).squeeze(1), targets).backward()
        adam.step()
    return steps / (time.perf_counter() - began)


if __name__ == "__main__":
    print(steps_per_second(int(sys.argv[1])))
