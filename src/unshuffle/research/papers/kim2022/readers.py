"""Shallow stand-ins for the paper's transformers, which a CPU can train on every example.

They keep a pretrained encoder's tokens and their vectors, and none of its layers.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from unshuffle.models.kim2022.characters import CLASSES
from unshuffle.models.kim2022.windows import Windows
from unshuffle.research.training.book.mentions import look_up

_AXES = 96


def principal_axes(vectors: Tensor, counts: Tensor) -> Tensor:
    """[token, axis]: the vectors' main directions, whitened, and last how rare the token is.

    One more row, of zeros, stands for no text.
    """
    weights = (counts.sqrt() / counts.sqrt().sum())[:, None]
    vectors = functional.normalize(vectors - vectors.mean(dim=0))
    vectors = vectors - (vectors * weights).sum(dim=0)
    spreads, axes = torch.linalg.eigh((vectors * weights).T @ vectors)
    whitened = vectors @ (axes / spreads.clamp(min=1e-6).sqrt())[:, 1 - _AXES :]
    rarity = torch.log1p(1 / (500 * counts / counts.sum() + 1e-3))
    return functional.pad(torch.cat([whitened, rarity[:, None]], dim=1), (0, 0, 0, 1))


class _Table(nn.Module):
    """A few numbers for each token: a learnt view of its pretrained vector, and its own change."""

    def __init__(self, axes: Tensor, width: int) -> None:
        super().__init__()
        self.axes = nn.Buffer(axes, persistent=False)
        self.view = nn.Linear(axes.shape[1], width, bias=False)
        self.changes = nn.Parameter(torch.zeros(len(axes), width))

    def forward(self, ids: Tensor) -> Tensor:
        return look_up(self.view(self.axes) + self.changes, ids)


class Reader(nn.Module):
    def __init__(self, axes: Tensor) -> None:
        super().__init__()
        self.blank = len(axes) - 1

    def tables(self) -> list[Tensor]:
        """The weights that could learn the training books by heart, and so are penalised."""
        return [part.changes for part in self.modules() if isinstance(part, _Table)]

    def around_focus(self, batch: Tensor, offsets: Tensor) -> Tensor:
        """[window, offset]: token ids."""
        lengths = batch[2].sum(dim=1, keepdim=True)
        places = lengths - batch[1].sum(dim=1, keepdim=True) + offsets
        is_text = (places >= 0) & (places < lengths)
        return batch[0].gather(1, places * is_text).masked_fill(~is_text, self.blank)


class MentionReader(Reader):
    """Reads the nearest tokens one by one, and the next as bags, in rings around the mention.
    In every ring, however far, it counts <main>, <other> and the text that there is."""

    _NEAREST, _BAGGED = 8, 256
    _RINGS = (0, 4, 12, 32, 64, 128, 256, 512, 1024, 2048)
    _WORD, _BAG, _HIDDEN = 16, 12, 128

    def __init__(self, axes: Tensor, windows: Windows) -> None:
        super().__init__(axes)
        self._marks = windows.main, windows.other
        offsets = torch.arange(-self._BAGGED, self._BAGGED + 1)
        # A ring ends at its bound. The middle one is the mention alone.
        bounds = torch.tensor([*(-1 - n for n in self._RINGS[::-1]), *self._RINGS])
        rings = torch.stack([(a < offsets) & (offsets <= b) for a, b in pairwise(bounds)])
        rings = rings[rings.any(dim=1)].float()
        self.offsets, self.bounds = nn.Buffer(offsets), nn.Buffer(bounds)
        self.rings = nn.Buffer(rings / rings.sum(dim=1, keepdim=True).sqrt())
        self.words, self.bags = _Table(axes, self._WORD), _Table(axes, self._BAG)
        self.near = nn.Linear((2 * self._NEAREST + 1) * self._WORD, self._HIDDEN)
        self.far = nn.Linear(len(rings) * self._BAG, self._HIDDEN)
        self.counts = nn.Linear(3 * (len(bounds) - 1), self._HIDDEN)
        self.out = nn.Sequential(
            nn.GELU(),
            nn.Dropout(0.1),
            nn.Linear(self._HIDDEN, self._HIDDEN // 2),
            nn.GELU(),
            nn.Linear(self._HIDDEN // 2, len(CLASSES)),
        )

    def forward(self, batch: Tensor) -> Tensor:
        ids = self.around_focus(batch, self.offsets)
        nearest = ids[:, self._BAGGED - self._NEAREST : self._BAGGED + self._NEAREST + 1]
        near = self.near(self.words(nearest).flatten(1))
        far = self.far((self.rings @ self.bags(ids)).flatten(1))
        logits: Tensor = self.out(near + far + self.counts(self._counted(batch)))
        return logits

    def _counted(self, batch: Tensor) -> Tensor:
        lengths = batch[2].sum(dim=1, keepdim=True)
        places = lengths - batch[1].sum(dim=1, keepdim=True) + self.bounds
        places = places.clamp(min=0).minimum(lengths - 1)
        so_far = [
            batch[0].eq(m).cumsum(1, dtype=torch.int32).gather(1, places) for m in self._marks
        ]
        totals = torch.stack([*so_far, places.int()], dim=1).float()
        counts = totals[:, :, 1:] - totals[:, :, :-1]
        missing = (self.bounds[1:] - self.bounds[:-1]) - counts[:, 2:]
        return torch.cat([counts[:, :2], missing], dim=1).flatten(1).log1p()


class EdgeReader(Reader):
    """Each token gives a score, which fades with its distance from the chapter's edge. With one
    example a book, anything deeper did worse."""

    _FADING = (10, 60, 400)  # in tokens
    _AXES_SCALE = 0.03  # the smaller, the harder the penalty on what the vectors say

    def __init__(self, axes: Tensor, before: int, after: int) -> None:
        super().__init__(axes)
        self.offsets = nn.Buffer(torch.arange(-before, after))
        fading = (-self.offsets.abs()[:, None] / torch.tensor(self._FADING)).exp()
        self.fading = nn.Buffer(fading / fading.sum(dim=0).sqrt())
        self.rarity = nn.Buffer((axes[:, -1] / 4).sqrt())
        self.scores = _Table(self._AXES_SCALE * axes, len(self._FADING))
        self.bias = nn.Parameter(torch.tensor(-3.0))  # about one chapter in twenty

    def tables(self) -> list[Tensor]:
        return list(self.scores.parameters())

    def forward(self, batch: Tensor) -> Tensor:
        ids = self.around_focus(batch, self.offsets)
        odds = (self.scores(ids) * self.fading * self.rarity[ids][:, :, None]).sum(dim=(1, 2))
        return torch.stack([torch.zeros_like(odds), odds + self.bias], dim=1)


class BoundaryReader(Reader):
    """Judges by the cosines between the two sides' bags, for each of a few learnt kinds of word."""

    _FADING = (40, 400)  # in tokens
    _KINDS, _HIDDEN = 4, 32
    _COSINE_SCALE = 10

    def __init__(self, axes: Tensor, reach: int) -> None:
        super().__init__(axes)
        distances = torch.arange(reach)
        self.offsets = nn.Buffer(torch.cat([-1 - distances, distances]))
        self.fading = nn.Buffer((-distances / torch.tensor(self._FADING)[:, None]).exp())
        self.rarity = nn.Buffer(axes[:, -1].square())
        self.worth = _Table(axes, self._KINDS)
        self.out = nn.Sequential(
            nn.Linear(self._KINDS * len(self._FADING), self._HIDDEN),
            nn.GELU(),
            nn.Linear(self._HIDDEN, 2),
        )

    def forward(self, batch: Tensor) -> Tensor:
        ids, reach = self.around_focus(batch, self.offsets), self.fading.shape[1]
        worth = self.worth(ids).sigmoid() * self.rarity[ids][:, :, None]
        tail, head = ids[:, :reach], ids[:, reach:]
        in_tail, in_head = self._weights_in(tail, tail), self._weights_in(head, tail)
        # A word counts by the root of its weight, however many tokens share that.
        shared = (self.fading * (in_head / in_tail).sqrt()) @ worth[:, :reach]
        sizes = (self.fading @ worth[:, :reach]) * (self.fading @ worth[:, reach:])
        logits: Tensor = self.out((self._COSINE_SCALE * shared / (sizes + 1e-3).sqrt()).flatten(1))
        return logits

    def _weights_in(self, side: Tensor, words: Tensor) -> Tensor:
        """[window, fading, word]: the summed weight of each word's tokens in `side`."""
        empty = self.fading.new_zeros(side.shape[0], self.blank + 1)
        bags = (empty.scatter_add(1, side, fading.expand_as(side)) for fading in self.fading)
        return torch.stack([bag.gather(1, words) for bag in bags], dim=1)


def make_reader(classifier: str, axes: Tensor, windows: Windows) -> Reader:
    if classifier == "character":
        return MentionReader(axes, windows)
    if classifier == "boundary":
        return BoundaryReader(axes, windows.lengths.boundary)
    return EdgeReader(axes, *windows.lengths.reach(classifier))
