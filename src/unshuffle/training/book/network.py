"""The whole-book network, which weighs all the signals for all pairs of pieces together."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from unshuffle.models.book.tables import APPEARANCE_FACTS, PAIR_TABLES, PIECE_FACTS
from unshuffle.training.pair_network import Logits, PairNetwork

_VOTES = 8


class Votes(nn.Module):
    """Each item votes on every pair of pieces that have it, in several learnt ways."""

    def __init__(self) -> None:
        super().__init__()
        self.weigh = nn.Sequential(
            nn.Linear(APPEARANCE_FACTS, 32), nn.ReLU(), nn.Linear(32, 2 * _VOTES)
        )

    def forward(self, facts: Tensor, items: Tensor, pieces: Tensor, blank: Tensor) -> Tensor:
        """[vote, piece, piece]. `blank` is a zero for each piece."""
        weights = self.weigh(facts).T
        cells = items * blank.shape[0] + pieces
        # A tensor as the size, or the exported graph would keep this example's.
        rows = torch.arange(items[-1] + 1, device=items.device)  # type: ignore[call-overload]
        grid = (rows[:, None] * blank).flatten()
        # One vote at a time, since with a thousand pages each grid is large.
        tables = []
        for left, right in zip(weights[:_VOTES], weights[_VOTES:], strict=True):
            left, right = (
                grid.scatter(0, cells, w).view(-1, blank.shape[0]) for w in (left, right)
            )
            tables.append(left.T @ right)
        sizes = blank.scatter_add(0, pieces, torch.ones_like(facts[:, 0])) + 10
        return torch.stack(tables) * 3 / (sizes[:, None] * sizes) ** 0.35


class BookNetwork(nn.Module):
    def __init__(self, width: int, blocks: int) -> None:
        super().__init__()
        tables = PAIR_TABLES + _VOTES
        self.votes = Votes()
        self.from_plain = nn.Linear(tables, width)
        self.from_standing = nn.Linear(tables, width, bias=False)
        self.from_pieces = nn.Sequential(
            nn.Linear(PIECE_FACTS + _VOTES, width), nn.GELU(), nn.Linear(width, 2 * width)
        )
        self.pairs = PairNetwork(width, blocks, routes=width // 6)

    def forward(
        self,
        pairs: Tensor,
        piece_facts: Tensor,
        appearance_facts: Tensor,
        items: Tensor,
        pieces: Tensor,
    ) -> Logits:
        """Takes one set's `Tables`."""
        blank = torch.zeros_like(piece_facts[:, 0])
        numbers = torch.arange(blank.shape[0], device=blank.device)
        apart = (numbers[:, None] != numbers).to(blank.dtype)
        votes = self.votes(appearance_facts, items, pieces, blank)
        tables = torch.cat([pairs, votes]) * apart
        table = self.from_plain(_squash(2 * tables).permute(1, 2, 0))
        table = table + self.from_standing(_squash(_standing(tables, apart)).permute(1, 2, 0))

        own_votes = _squash(votes[:, numbers, numbers].T)
        own = torch.cat([piece_facts, own_votes - own_votes.mean(dim=0)], dim=1)
        as_row, as_column = self.from_pieces(own).chunk(2, dim=1)
        logits: Logits = self.pairs((table + as_row[:, None] + as_column)[None])
        return logits


class Panel(nn.Module):
    """The mean opinion of networks trained from different seeds."""

    def __init__(self, members: Sequence[BookNetwork]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(
        self,
        pairs: Tensor,
        piece_facts: Tensor,
        appearance_facts: Tensor,
        items: Tensor,
        pieces: Tensor,
    ) -> Logits:
        tables = (pairs, piece_facts, appearance_facts, items, pieces)
        opinions = [member(*tables) for member in self.members]
        return Logits(*(torch.stack(terms).mean(dim=0) for terms in zip(*opinions, strict=True)))


def _standing(tables: Tensor, apart: Tensor) -> Tensor:
    """How far each pair stands out from its row and its column, in standard deviations."""
    others = apart[0].sum()
    rows, columns = (tables.sum(dim=axis, keepdim=True) / others for axis in (2, 1))
    centred = (tables - rows - columns + rows.mean(dim=1, keepdim=True)) * apart
    return centred / (centred.square().mean(dim=(1, 2), keepdim=True) + 1e-5).sqrt()


def _squash(values: Tensor) -> Tensor:
    return values / (1 + values.square() / 4) ** 0.3
