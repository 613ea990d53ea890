"""A BERT-like or ALBERT encoder, rewired to read all the pieces of a set in one pass."""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional


@dataclass(frozen=True)
class Shape:
    """All that is needed to build a list-wise network again."""

    vocabulary: int
    positions: int
    embedding_width: int
    width: int
    hidden_width: int
    heads: int
    layers: tuple[int, ...]  # which layer runs at each depth: ALBERT runs the same one many times
    frozen_depth: int  # training leaves the layers below this as they are
    local_depth: int  # below this, a token attends within its own piece alone
    first_position: int = 0
    epsilon: float = 1e-12
    judges_relatedness: bool = False
    is_grafted: bool = False  # the frozen layers come from another encoder than the rest


def _named(modules: Mapping[str, nn.Module]) -> nn.ModuleDict:
    """The weights keep the names that they have in a BERT checkpoint."""
    return nn.ModuleDict(modules)


class Nibbles(nn.Module):
    """A frozen table of vectors in four bits, as the words of many languages take so much room."""

    codes: Tensor
    scales: Tensor

    def __init__(self, rows: int, width: int) -> None:
        super().__init__()
        self.register_buffer("codes", torch.zeros(rows, width // 2, dtype=torch.uint8))
        self.register_buffer("scales", torch.zeros(rows, 1))

    @staticmethod
    def packed(table: Tensor) -> dict[str, Tensor]:
        # Sixteen levels fit a bell curve best when they lie about a third of its deviation apart.
        scales = 0.36 * table.std(dim=1, keepdim=True)
        high, low = (table / scales + 7.5).round().clamp(0, 15).chunk(2, dim=1)
        return {"codes": (16 * high + low).to(torch.uint8), "scales": scales}

    def forward(self, rows: Tensor) -> Tensor:
        codes = self.codes[rows].float()
        high = (codes / 16).floor()
        return (torch.cat([high, codes - 16 * high], dim=-1) - 7.5) * self.scales[rows]


class Embeddings(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        width = shape.embedding_width
        self.first_position = shape.first_position
        table = Nibbles if shape.is_grafted else nn.Embedding
        self.word_embeddings = table(shape.vocabulary, width)
        self.position_embeddings = nn.Embedding(shape.positions, width)
        self.token_type_embeddings = nn.Embedding(1, width)
        self.LayerNorm = nn.LayerNorm(width, shape.epsilon)
        self.widen = nn.Identity() if width == shape.width else nn.Linear(width, shape.width)

    def forward(self, tokens: Tensor, positions: Tensor) -> Tensor:
        places = self.position_embeddings(positions + self.first_position)
        states = self.word_embeddings(tokens) + places + self.token_type_embeddings.weight[0]
        widened: Tensor = self.widen(self.LayerNorm(states))
        return widened


class Residual(nn.Module):
    def __init__(self, width: int, shape: Shape) -> None:
        super().__init__()
        self.dense = nn.Linear(width, shape.width)
        self.LayerNorm = nn.LayerNorm(shape.width, shape.epsilon)

    def forward(self, states: Tensor, news: Tensor) -> Tensor:
        updated: Tensor = self.LayerNorm(states + self.dense(news))
        return updated


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads, width = shape.heads, shape.width
        views = _named({name: nn.Linear(width, width) for name in ("query", "key", "value")})
        self.attention = _named({"self": views, "output": Residual(width, shape)})
        self.intermediate = _named({"dense": nn.Linear(width, shape.hidden_width)})
        self.output = Residual(shape.hidden_width, shape)

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        batch, length, width = states.shape
        query, key, value = (
            view(states).view(batch, length, self.heads, width // self.heads).transpose(1, 2)
            for view in self.attention["self"].children()
        )
        # Written out, since on a CPU the fused kernel is slower and cannot learn the bias.
        weights = (query * (width // self.heads) ** -0.5) @ key.transpose(2, 3) + bias
        heard = (weights.softmax(dim=-1) @ value).transpose(1, 2).reshape(batch, length, width)
        states = self.attention["output"](states, heard)
        result: Tensor = self.output(states, functional.gelu(self.intermediate["dense"](states)))
        return result


def working_type(tensor: Tensor) -> torch.dtype:
    kind = tensor.device.type
    return torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else tensor.dtype
