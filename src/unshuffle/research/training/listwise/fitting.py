"""Fine-tuning of a list-wise network."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from unshuffle.research.training.listwise.batches import Batch, stack
from unshuffle.research.training.listwise.losses import listwise_loss
from unshuffle.research.training.listwise.network import ListwiseNetwork
from unshuffle.research.training.listwise.teacher import Teacher
from unshuffle.research.training.loop import Schedule, Start, best_device, fit

_ENCODER = ("layers.", "bridge.")
_ENCODER_RATE = 1.5e-4
_HEAD_RATE = 7e-4
_TUNED_WIDTH = 384


def fine_tune(
    network: ListwiseNetwork,
    batches: Iterator[Batch],
    steps: int,
    checkpoint: Path,
    seed: int,
    start: Start | None = None,
    teacher: Teacher | None = None,
) -> None:
    device = best_device()
    network.to(device)
    numbered = enumerate(batches)

    def loss_at(step: int, _: np.random.Generator) -> Tensor:
        # It passes over the batches of other processes, and of the run that it resumes.
        batch = next(batch for number, batch in numbered if number == step)
        outputs = network(*(part.to(device) for part in stack([each.inputs for each in batch])))
        origins = torch.tensor([each.origins for each in batch], device=device)
        ordered = [each.texts for each in batch if not any(each.origins)]
        taught = teacher.logits(ordered, device) if teacher and ordered else None
        return listwise_loss(outputs, origins, taught)

    learnt = [(name, weight) for name, weight in network.named_parameters() if weight.requires_grad]
    # Wider encoders need gentler steps.
    encoder_rate = _ENCODER_RATE * min(1, _TUNED_WIDTH / network.shape.width) ** 2
    rates = [
        ([weight for name, weight in learnt if name.startswith(_ENCODER)], encoder_rate),
        ([weight for name, weight in learnt if not name.startswith(_ENCODER)], _HEAD_RATE),
    ]
    schedule = Schedule(steps, falling_share=0.7, half_precision=True)
    fit(network, loss_at, rates, schedule, checkpoint, seed, start)
    network.cpu()
