"""Training of the whole-book network on tables that the readers have filled."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from unshuffle.models.book.tables import Tables
from unshuffle.research.training.book.network import BookNetwork, Size
from unshuffle.research.training.export import Storage
from unshuffle.research.training.loop import Schedule, Start, best_device, fit
from unshuffle.research.training.muon import Muon
from unshuffle.research.training.pair_network import ordering_loss

_SETS_A_STEP = 2
_DRAFT_WEIGHT = 0.4


@dataclass(frozen=True)
class Recipe:
    size: Size
    examples: int
    steps: int
    before_weight: float
    members: int = 1
    storage: Storage = "float32"


def train_network(
    examples: Sequence[Tables],
    recipe: Recipe,
    checkpoint: Path,
    seed: int,
    start: Start | None = None,
) -> BookNetwork:
    torch.manual_seed(seed)
    device = best_device()
    first = examples[0]
    network = BookNetwork(recipe.size, len(first.pairs), first.appearance_facts.shape[1]).to(device)

    def loss_of(tables: Tables) -> Tensor:
        passes = network(*(torch.tensor(array, device=device) for array in tables))
        *drafts, answer = (ordering_loss(logits, recipe.before_weight) for logits in passes)
        return answer + _DRAFT_WEIGHT * sum(drafts)

    def loss_at(_: int, random: np.random.Generator) -> Tensor:
        chosen = random.integers(len(examples), size=_SETS_A_STEP)
        return torch.stack([loss_of(examples[index]) for index in chosen]).mean()

    schedule = Schedule(recipe.steps, falling_share=0.8, weight_decay=0.1, optimizer=Muon)
    fit(network, loss_at, [(list(network.parameters()), 5e-3)], schedule, checkpoint, seed, start)
    return network.cpu()
