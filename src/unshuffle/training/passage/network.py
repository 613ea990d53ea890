"""A pretrained encoder, rewired to read all the pieces of a set in one pass."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from unshuffle.errors import UnshuffleError
from unshuffle.models.passage.inputs import PAIR_FEATURES, SPREAD_LEVELS
from unshuffle.training.pair_network import Logits, PairNetwork

ENCODER_TYPES = ("bert", "roberta", "xlm-roberta")
_PIECE_WIDTH = 256
_PAIR_WIDTH = 64
_NEVER = -1e4


class PassageNetwork(nn.Module):
    """The lowest third of the layers attend within a piece, and the rest across the set."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        config = encoder.config
        if config.model_type not in ENCODER_TYPES:
            raise UnshuffleError(
                f"The encoder is of type {config.model_type!r}. "
                f"Name one of type {', '.join(ENCODER_TYPES)}."
            )
        self.first_position = 0 if config.model_type == "bert" else config.pad_token_id + 1
        self.heads = config.num_attention_heads
        self.embeddings = encoder.embeddings.requires_grad_(False)
        self.layers = encoder.encoder.layer
        self.layers[0].requires_grad_(False)
        self.local_layers = len(self.layers) // 3
        # Heads range from treating all pieces alike to strongly favouring their own.
        self.own_piece_bias = nn.Parameter(torch.linspace(0, 3, self.heads)[:, None, None])

        self.spread = nn.Embedding(SPREAD_LEVELS, config.hidden_size)
        nn.init.zeros_(self.spread.weight)
        self.to_piece = nn.Sequential(
            nn.Linear(2 * config.hidden_size, _PIECE_WIDTH), nn.GELU(), nn.LayerNorm(_PIECE_WIDTH)
        )
        self.to_sides = nn.Linear(_PIECE_WIDTH, 4 * _PIECE_WIDTH)
        self.from_sides = nn.Linear(_PIECE_WIDTH, _PAIR_WIDTH)
        self.from_overlap = nn.Linear(PAIR_FEATURES, _PAIR_WIDTH)
        self.pairs = PairNetwork(_PAIR_WIDTH, blocks=2, routes=8)

    def forward(
        self, tokens: Tensor, positions: Tensor, owners: Tensor, spread: Tensor, overlap: Tensor
    ) -> Logits:
        """Takes a batch of `Inputs` with equally many pieces. Padding has the owner -1."""
        states = self._encode(tokens, positions, owners, spread)
        numbers = torch.arange(overlap.shape[1], device=tokens.device)
        member = (owners[:, None] == numbers[:, None]).to(states.dtype)
        opening = member * (positions == 0)[:, None]
        mean = member / member.sum(dim=2, keepdim=True)
        pieces = self.to_piece(torch.cat([opening @ states, mean @ states], dim=-1))

        left, right, left_match, right_match = self.to_sides(pieces).chunk(4, dim=-1)
        sides = left[:, :, None] + right[:, None] + left_match[:, :, None] * right_match[:, None]
        table = self.from_sides(functional.gelu(sides)) + self.from_overlap(overlap)
        with torch.autocast(tokens.device.type, enabled=False):
            logits: Logits = self.pairs(table.float())
        return logits

    def _encode(self, tokens: Tensor, positions: Tensor, owners: Tensor, spread: Tensor) -> Tensor:
        embeddings = self.embeddings
        states: Tensor = embeddings.LayerNorm(
            embeddings.word_embeddings(tokens)
            + embeddings.position_embeddings(positions + self.first_position)
            + embeddings.token_type_embeddings.weight[0]
        )
        kind = tokens.device.type
        precision = torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else None
        states = states.to(precision or states.dtype)
        same_piece = (owners[:, None, :, None] == owners[:, None, None]).to(states.dtype)
        padding = (owners < 0)[:, None, None].to(states.dtype)
        within = (1 - same_piece) * _NEVER
        across = same_piece * self.own_piece_bias.to(states.dtype) + padding * _NEVER
        for depth, layer in enumerate(self.layers):
            if depth == 1:
                states = states + self.spread(spread).to(states.dtype)
            states = self._layer(layer, states, within if depth < self.local_layers else across)
        return states

    def _layer(self, layer: Any, states: Tensor, bias: Tensor) -> Tensor:
        batch, length, width = states.shape
        attention = layer.attention.self
        query, key, value = (
            part(states).view(batch, length, self.heads, width // self.heads).transpose(1, 2)
            for part in (attention.query, attention.key, attention.value)
        )
        # Written out, since on a CPU the fused kernel is slower and cannot learn the bias.
        weights = (query * (width // self.heads) ** -0.5) @ key.transpose(2, 3) + bias
        heard = (weights.softmax(dim=-1) @ value).transpose(1, 2).reshape(batch, length, width)
        output = layer.attention.output
        states = output.LayerNorm(states + output.dense(heard))
        hidden = functional.gelu(layer.intermediate.dense(states))
        result: Tensor = layer.output.LayerNorm(states + layer.output.dense(hidden))
        return result
