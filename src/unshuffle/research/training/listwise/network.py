"""The list-wise network: an encoder over a whole set, and a network over its pairs of pieces."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from unshuffle.models.listwise.inputs import PAIR_FEATURES, SPREAD_LEVELS
from unshuffle.research.training.listwise.encoder import Embeddings, Layer, Shape, working_type
from unshuffle.research.training.pair_network import NEVER, PairNetwork

_PIECE_WIDTH = 256
_PAIR_WIDTH = 64
_VOTES = 12


class ListwiseNetwork(nn.Module):
    """The lowest layers attend within a piece, and the rest across the set."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.embeddings = Embeddings(shape).requires_grad_(False)
        self.layers = nn.ModuleList(Layer(shape) for _ in set(shape.layers))
        for number in shape.layers[: shape.frozen_depth]:
            self.layers[number].requires_grad_(False)
        # Heads range from favouring the same token in other pieces to favouring their own piece.
        favour = torch.linspace(0, 3, shape.heads)
        self.relation_bias = nn.Parameter(torch.stack([favour, 2 - favour * 2 / 3], dim=1))

        self.bridge = (
            nn.Linear(shape.width, shape.width, bias=False) if shape.is_grafted else nn.Identity()
        )
        self.spread = nn.Embedding(SPREAD_LEVELS, shape.width)
        nn.init.zeros_(self.spread.weight)
        self.to_piece = nn.Sequential(
            nn.Linear(2 * shape.width, _PIECE_WIDTH), nn.GELU(), nn.LayerNorm(_PIECE_WIDTH)
        )
        self.to_sides = nn.Linear(_PIECE_WIDTH, 4 * _PIECE_WIDTH)
        self.from_sides = nn.Linear(_PIECE_WIDTH, _PAIR_WIDTH)
        self.to_votes = nn.Linear(shape.width, 2 * _VOTES)
        self.from_pairs = nn.Linear(PAIR_FEATURES, _PAIR_WIDTH)
        self.from_votes = nn.Linear(2 * _VOTES, _PAIR_WIDTH, bias=False)
        self.pairs = PairNetwork(_PAIR_WIDTH, blocks=2, routes=8)
        self.relatedness = Relatedness(shape.width) if shape.judges_relatedness else None

    def forward(
        self, tokens: Tensor, positions: Tensor, owners: Tensor, spread: Tensor, pairs: Tensor
    ) -> tuple[Tensor, ...]:
        """Takes a batch of `Inputs` with equally many pieces. Padding has the owner -1.

        Gives the four `Logits`, and then the relatedness if the network judges that.
        """
        same_piece = owners[:, :, None] == owners[:, None]
        echoes = (tokens[:, :, None] == tokens[:, None]) & ~same_piece
        states = self.read_apart(tokens, positions, owners, spread)
        states = self._read_together(states, spread, same_piece, echoes, padding=owners < 0)
        numbers = torch.arange(pairs.shape[1], device=tokens.device)
        member = (owners[:, None] == numbers[:, None]).to(states.dtype)
        opening = member * (positions == 0)[:, None]
        means = member / member.sum(dim=2, keepdim=True) @ states
        pieces = self.to_piece(torch.cat([opening @ states, means], dim=-1))

        left, right, left_match, right_match = self.to_sides(pieces).chunk(4, dim=-1)
        sides = left[:, :, None] + right[:, None] + left_match[:, :, None] * right_match[:, None]
        table = self.from_sides(functional.gelu(sides)) + self.from_pairs(pairs)
        table = table + self.from_votes(self._votes(states, member, echoes, spread))
        with torch.autocast(tokens.device.type, enabled=False):
            table = self.pairs.refine(table.float())
            logits = self.pairs.judge(table)
            if self.relatedness is None:
                return tuple(logits)
            return (*logits, self.relatedness(table, means.float()))

    def _votes(self, states: Tensor, member: Tensor, echoes: Tensor, spread: Tensor) -> Tensor:
        """Each token that two pieces share votes on them, by how it reads in each.

        Attention could find "a cat ... the cat" by itself, but only after far more training.
        """
        batch, count, length = member.shape
        echoes = echoes.to(states.dtype)
        weight = (spread[..., None] + 1) / (echoes.sum(dim=2, keepdim=True) + 2)
        left, right = (self.to_votes(states) * weight.to(states.dtype)).chunk(2, dim=-1)
        by_piece = (member.transpose(1, 2)[..., None] * right[:, :, None]).flatten(2)
        heard = (echoes @ by_piece).view(batch, length, count, _VOTES) * left[:, :, None]
        votes = (member @ heard.flatten(2)).view(batch, count, count, _VOTES)
        votes = votes / (1 + votes.square()) ** 0.25
        return torch.cat([votes, votes.transpose(1, 2)], dim=-1)

    def read_apart(
        self, tokens: Tensor, positions: Tensor, owners: Tensor, spread: Tensor
    ) -> Tensor:
        """The states after the lowest layers, in which each piece is read by itself."""
        states: Tensor = self.embeddings(tokens, positions)
        states = states.to(working_type(states))
        within = (owners[:, None, :, None] != owners[:, None, None]).to(states.dtype) * NEVER
        return self._run(states, spread, within, range(self.shape.local_depth))

    def _read_together(
        self, states: Tensor, spread: Tensor, same_piece: Tensor, echoes: Tensor, padding: Tensor
    ) -> Tensor:
        relations = torch.stack([same_piece, echoes, padding[:, None].expand_as(echoes)], dim=1)
        biases = functional.pad(self.relation_bias, (0, 1), value=NEVER).to(states.dtype)
        across = biases @ relations.to(states.dtype).flatten(2)
        across = across.view(-1, self.shape.heads, states.shape[1], states.shape[1])
        return self._run(
            states, spread, across, range(self.shape.local_depth, len(self.shape.layers))
        )

    def _run(self, states: Tensor, spread: Tensor, bias: Tensor, depths: range) -> Tensor:
        for depth in depths:
            if depth == self.shape.frozen_depth:
                states = self.bridge(states) + self.spread(spread).to(states.dtype)
            states = self.layers[self.shape.layers[depth]](states, bias)
        return states


class Relatedness(nn.Module):
    """[batch, piece, piece]: the log odds that two pieces come from the same text."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.to_topic = nn.Linear(width, 2 * _PAIR_WIDTH)
        self.norm = nn.LayerNorm(_PAIR_WIDTH)
        self.judge = nn.Sequential(
            nn.Linear(3 * _PAIR_WIDTH, _PAIR_WIDTH), nn.GELU(), nn.Linear(_PAIR_WIDTH, 1)
        )

    def forward(self, table: Tensor, means: Tensor) -> Tensor:
        topics = self.to_topic(means)
        unlikeness = (topics[:, :, None] - topics[:, None]).abs()
        odds: Tensor = self.judge(torch.cat([self.norm(table), unlikeness], dim=-1))[..., 0]
        return odds + odds.transpose(1, 2)
