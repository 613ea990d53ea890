"""The mention reader: of the pieces that name a thing, which introduces it and which lets it go?"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from unshuffle.models.book.counts import WordCounts
from unshuffle.models.book.mentions import (
    READ_MENTIONS,
    READER_FACTS,
    Appearances,
    context_numbers,
    gather_contexts,
)
from unshuffle.models.book.settings import BookSettings
from unshuffle.research.training.loop import Schedule, Start, best_device, fit
from unshuffle.research.training.muon import Muon

VERDICTS = 5  # enters here, leaves here, how late, is in the next piece, was in the one before
_WORD_WIDTH = 16
_MENTION_WIDTH = 96
_READING_WIDTH = 24
_APPEARANCE_WIDTH = 48
_PLAIN_WORD_SHARE = 0.3  # most plain words teach nothing, so a sample of them will do
_NAME_WEIGHT = 2.0
_NEIGHBOUR_WEIGHT = 0.4


def look_up(table: Tensor, rows: Tensor) -> Tensor:
    """As `functional.embedding`, whose gradient is many times slower on a CPU for narrow rows."""
    return table.index_select(0, rows.flatten()).view(-1, rows.shape[1], table.shape[1])


def sum_by_item(values: Tensor, items: Tensor) -> Tensor:
    """For each appearance, the sum of `values` over all appearances of its item."""
    rows = items[:, None].expand_as(values)
    return torch.zeros_like(values).scatter_add(0, rows, values)[items]


def mean_by_item(values: Tensor, items: Tensor) -> Tensor:
    return sum_by_item(values, items) / sum_by_item(torch.ones_like(values[:, :1]), items)


class MentionReader(nn.Module):
    def __init__(self, settings: BookSettings) -> None:
        super().__init__()
        self.reach, self.stretch_reach = settings.mention_reach, settings.stretch_reach
        self.stretch = settings.stretch
        self.words = nn.Embedding(context_numbers(settings), _WORD_WIDTH)
        self.scene_words = nn.Embedding(context_numbers(settings), _WORD_WIDTH)
        nn.init.normal_(self.words.weight, std=0.1)
        nn.init.normal_(self.scene_words.weight, std=0.02)
        self.window = nn.Linear((2 * self.reach + 1) * _WORD_WIDTH, _MENTION_WIDTH)
        self.scene = nn.Linear(
            (2 * self.stretch_reach + 1) * _WORD_WIDTH, _MENTION_WIDTH, bias=False
        )
        self.details = nn.Linear(2, _MENTION_WIDTH, bias=False)
        self.mention = nn.Linear(_MENTION_WIDTH, _READING_WIDTH)
        self.appearance = nn.Linear(READ_MENTIONS * _READING_WIDTH, _APPEARANCE_WIDTH, bias=False)
        self.facts = nn.Linear(READER_FACTS + 1, _APPEARANCE_WIDTH)
        self.compare = nn.Linear(2 * _APPEARANCE_WIDTH, _APPEARANCE_WIDTH)
        self.out = nn.Linear(_APPEARANCE_WIDTH, VERDICTS)

    def forward(
        self,
        stretches: Tensor,
        centres: Tensor,
        details: Tensor,
        mentions: Tensor,
        items: Tensor,
        facts: Tensor,
    ) -> Tensor:
        """[appearance, verdict]. Entering and leaving here are log-chances, the rest scores."""
        window = centres[:, None] + torch.arange(-self.reach, self.reach + 1, device=centres.device)
        around = torch.arange(-self.stretch_reach, self.stretch_reach + 1, device=centres.device)
        bags = look_up(self.scene_words.weight, stretches).sum(dim=1) / self.stretch**0.5
        near = look_up(self.words.weight, stretches.flatten()[window]).flatten(1)
        far = look_up(bags, centres[:, None] // self.stretch + around).flatten(1)
        read = functional.gelu(self.window(near) + self.scene(far) + self.details(details))
        readings = look_up(self.mention(read).float(), mentions).flatten(1)
        own = functional.gelu(self.appearance(readings) + self.facts(facts))
        compared = own + functional.gelu(
            self.compare(torch.cat([own, mean_by_item(own, items)], 1))
        )
        scores, neighbours = self.out(compared).float().split([3, 2], dim=1)
        scores = (scores - mean_by_item(scores, items)).clamp(-20, 20)
        doors = scores[:, :2] - sum_by_item(scores[:, :2].exp(), items).log()
        return torch.cat([doors, scores[:, 2:], neighbours], dim=1)


def train_mentions(
    books: Sequence[tuple[WordCounts, Appearances]],
    steps: int,
    checkpoint: Path,
    seed: int,
    start: Start | None = None,
) -> MentionReader:
    torch.manual_seed(seed)
    device = best_device()
    reader = MentionReader(books[0][0].settings).to(device)

    def loss_at(step: int, random: np.random.Generator) -> Tensor:
        epoch, turn = divmod(step, len(books))
        counts, found = books[np.random.default_rng([seed, epoch]).permutation(len(books))[turn]]
        found = _thin_out(found, random)
        verdicts = reader(*(torch.tensor(a, device=device) for a in gather_contexts(counts, found)))
        return _loss(verdicts, found)

    schedule = Schedule(steps, falling_share=0.9, weight_decay=0.1, half_precision=True)
    tables: list[Tensor] = [reader.words.weight, reader.scene_words.weight]
    others: list[Tensor] = [w for name, w in reader.named_parameters() if "words" not in name]
    rates = [(tables, 2e-2), (others, 3e-3)]
    if not start:  # the reader soon remembers books, and Muon learns as much from half the passes
        rates, schedule = [(tables, 1.5e-2), (others, 8e-3)], replace(schedule, optimizer=Muon)
    fit(reader, loss_at, rates, schedule, checkpoint, seed, start)
    return reader.cpu()


def _thin_out(found: Appearances, random: np.random.Generator) -> Appearances:
    drawn = random.random(len(found.items)) < _PLAIN_WORD_SHARE
    drawn[0] = True
    kept = drawn[found.items] | found.facts[:, :2].any(axis=1)
    thinned = Appearances._make(array[kept] for array in found)
    return thinned._replace(items=np.unique(thinned.items, return_inverse=True)[1])


def _loss(verdicts: Tensor, found: Appearances) -> Tensor:
    """The pieces are in their true order, so each item's appearances are too."""
    items = torch.tensor(found.items, device=verdicts.device)
    weights = 1 + (_NAME_WEIGHT - 1) * torch.tensor(found.facts[:, 0], device=verdicts.device)
    outside = items.new_tensor([-1])
    enters, leaves = items.diff(prepend=outside) != 0, items.diff(append=outside) != 0
    loss = -(weights * (enters * verdicts[:, 0] + leaves * verdicts[:, 1])).sum()
    lateness = verdicts[:, 2]
    for gap in (1, 2, 4, 8):
        paired = weights[gap:] * (items[gap:] == items[:-gap])
        loss = loss + (paired * functional.softplus(lateness[:-gap] - lateness[gap:])).sum() / 2
    pieces = torch.tensor(found.pieces, device=verdicts.device)
    goes_on = ~leaves & (pieces.roll(-1) == pieces + 1)
    neighbours = torch.stack([goes_on, goes_on.roll(1)], dim=1).float()
    loss = loss + _NEIGHBOUR_WEIGHT * functional.binary_cross_entropy_with_logits(
        verdicts[:, 3:], neighbours, weights[:, None], reduction="sum"
    )
    return loss / 2000  # about the weighted number of items in a novel
