"""What the classifiers are trained to lessen."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from unshuffle.models.kim2022.characters import ENTRY, EXIT
from unshuffle.research.papers.kim2022.examples import Examples, Rows
from unshuffle.research.papers.kim2022.settings import Recipe
from unshuffle.research.training.book.mentions import sum_by_item

_RANKING_WEIGHT = 0.5


def loss_of(logits: Tensor, rows: Rows, examples: Examples, recipe: Recipe) -> Tensor:
    labels, contests, lateness = (
        torch.tensor(rows[field].copy(), device=logits.device)
        for field in ("label", "contest", "lateness")
    )
    logits, common = logits.float(), examples.common_class
    is_rare = torch.arange(logits.shape[1], device=logits.device) != common
    # Sampling raises the rare classes' odds. With that added here, the network learns true chances.
    shift = -math.log(recipe.negatives)
    loss = functional.cross_entropy(logits + shift * is_rare, labels)
    if not recipe.ranks:
        return loss
    odds = (logits - logits[:, common, None]).clamp(-20, 20)
    rivals = (contests.diff(prepend=contests[:1]) != 0).cumsum(0)  # they are drawn together
    among_rivals = odds - sum_by_item(odds.exp(), rivals).log()
    ranking = (functional.nll_loss(among_rivals, labels, reduction="none") * is_rare[labels]).mean()
    if examples.classifier == "character":
        late = logits[:, EXIT] - logits[:, ENTRY]
        ranking = ranking + functional.binary_cross_entropy_with_logits(late, lateness)
    return loss + _RANKING_WEIGHT * ranking
