"""Training of the whole-book network on tables that the readers have filled."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from unshuffle.models.book.tables import Tables
from unshuffle.training.book.network import BookNetwork
from unshuffle.training.loop import Schedule, Start, best_device, fit
from unshuffle.training.pair_network import ordering_loss

_SETS_A_STEP = 2


@dataclass(frozen=True)
class Recipe:
    width: int
    blocks: int
    examples: int
    steps: int
    before_weight: float
    members: int = 1


def train_network(
    examples: Sequence[Tables],
    recipe: Recipe,
    checkpoint: Path,
    seed: int,
    start: Start | None = None,
) -> BookNetwork:
    torch.manual_seed(seed)
    device = best_device()
    network = BookNetwork(recipe.width, recipe.blocks).to(device)

    def loss_of(tables: Tables) -> Tensor:
        logits = network(*(torch.tensor(array, device=device) for array in tables))
        return ordering_loss(logits, recipe.before_weight)

    def loss_at(_: int, random: np.random.Generator) -> Tensor:
        chosen = random.integers(len(examples), size=_SETS_A_STEP)
        return torch.stack([loss_of(examples[index]) for index in chosen]).mean()

    schedule = Schedule(recipe.steps, falling_share=0.8, weight_decay=0.1)
    fit(network, loss_at, [(list(network.parameters()), 3e-3)], schedule, checkpoint, seed, start)
    return network.cpu()
