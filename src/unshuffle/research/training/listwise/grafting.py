"""An English model's upper layers, set on the lower layers of a multilingual encoder.

The encoder's middle layers give much the same states for a text in any language. A linear bridge,
fitted on English alone, turns those into what the English model's upper layers expect. So all
that it has learnt of order carries over before any training.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from unshuffle.core.errors import UnshuffleError
from unshuffle.models.cleaning import clean
from unshuffle.models.listwise.inputs import SPREAD_LEVELS, build_inputs
from unshuffle.research.training.listwise.batches import stack
from unshuffle.research.training.listwise.encoder import Nibbles
from unshuffle.research.training.listwise.from_encoder import load_encoder
from unshuffle.research.training.listwise.mix import Stream, endless_sets
from unshuffle.research.training.listwise.network import ListwiseNetwork
from unshuffle.research.training.listwise.start import Listwise
from unshuffle.research.training.listwise.vocabulary import cut_vocabulary

_VOCABULARY = 40_000
_LOWER_SHARE = 0.6  # of the encoder's layers; the top ones have lost too much of the wording
_MORE_TOKENS = 1.25  # other languages need more tokens than English
_SAMPLE_PIECES = 8000  # of each language
_BRIDGE_SETS = 300


def graft(parent: Listwise, encoder: str, streams: Sequence[Stream], seed: int) -> Listwise:
    lower, tokenizer = load_encoder(encoder)
    old, own = parent.network.shape, lower.shape
    if (old.width, old.hidden_width, old.heads) != (own.width, own.hidden_width, own.heads):
        raise UnshuffleError(
            f"The layers of {encoder} differ in size from the parent's. Name another encoder, "
            "or add --from new."
        )
    tokenizer, kept = cut_vocabulary(tokenizer, _samples(streams, seed), _VOCABULARY)
    settings = replace(
        parent.settings,
        most_tokens_a_piece=round(_MORE_TOKENS * parent.settings.most_tokens_a_piece),
        fewest_tokens_a_piece=round(_MORE_TOKENS * parent.settings.fewest_tokens_a_piece),
        tokens_a_set=round(_MORE_TOKENS * parent.settings.tokens_a_set),
    )
    depth = round(_LOWER_SHARE * len(own.layers))
    layers = [*lower.layers[:depth], *parent.network.layers[old.local_depth :]]
    shape = replace(
        own,
        vocabulary=len(kept),
        positions=own.first_position + settings.most_tokens_a_piece,
        layers=tuple(range(len(layers))),
        frozen_depth=depth,
        local_depth=depth,
        judges_relatedness=old.judges_relatedness,
        is_grafted=True,
    )
    network = ListwiseNetwork(shape)
    weights = parent.network.state_dict()
    head = {k: w for k, w in weights.items() if not k.startswith(("embeddings.", "layers."))}
    network.load_state_dict(head, strict=False)
    for layer, source in zip(network.layers, layers, strict=True):
        layer.load_state_dict(source.state_dict())
    tables = lower.embeddings.state_dict()
    words = Nibbles.packed(tables.pop("word_embeddings.weight")[kept])
    tables |= {f"word_embeddings.{name}": values for name, values in words.items()}
    tables["position_embeddings.weight"] = tables["position_embeddings.weight"][: shape.positions]
    network.embeddings.load_state_dict(tables)

    model = Listwise(network, tokenizer, settings)
    english = endless_sets([stream for stream in streams if stream.language == "en"], seed)
    _fit_bridge(model, parent, [[*map(clean, each)] for _, each in islice(english, _BRIDGE_SETS)])
    return model


def _samples(streams: Sequence[Stream], seed: int) -> Iterator[list[str]]:
    random = np.random.default_rng(seed)
    for language in sorted({stream.language for stream in streams}):
        own = [stream.texts for stream in streams if stream.language == language]
        shelves = (own[turn % len(own)] for turn in range(_SAMPLE_PIECES))
        texts = (shelf[int(random.integers(len(shelf)))] for shelf in shelves)
        yield [clean(text[int(random.integers(len(text)))]) for text in texts if text]


@torch.no_grad()
def _fit_bridge(model: Listwise, parent: Listwise, sets: Sequence[Sequence[str]]) -> None:
    """By least squares, from each token's state to that of the parent's tokens in its place."""
    given, wanted = [], []
    for texts in sets:
        # Neither model may skip the middle of a piece, or the tokens would not line up.
        room = min(each.settings.room(len(texts))[0] for each in (model, parent))
        tokenizers = model.tokenizer, parent.tokenizer
        short = [text for text in texts if all(len(t.encode(text)) <= room for t in tokenizers)]
        if len(short) < 2:
            continue
        blocks = (_shared_characters(text, *tokenizers) for text in short)
        shared = torch.block_diag(*blocks)  # type: ignore[no-untyped-call]
        found = shared.any(dim=1)
        (states, spread), (aims, _) = (_read_apart(each, short) for each in (model, parent))
        given.append(torch.cat([states, torch.eye(SPREAD_LEVELS)[spread]], dim=1)[found])
        wanted.append((shared / shared.sum(dim=1, keepdim=True))[found] @ aims)
    rows = torch.cat(given)
    fitted = torch.linalg.solve(
        rows.T @ rows + torch.eye(rows.shape[1]), rows.T @ torch.cat(wanted)
    )
    model.network.bridge.load_state_dict({"weight": fitted[:-SPREAD_LEVELS].T})
    model.network.spread.load_state_dict({"weight": fitted[-SPREAD_LEVELS:]})


def _read_apart(model: Listwise, texts: Sequence[str]) -> tuple[Tensor, Tensor]:
    """Each token's state before the pieces hear of each other, and its spread."""
    tokens, places, owners, spread, _ = stack(
        [build_inputs(model.tokenizer, texts, model.settings)]
    )
    return model.network.read_apart(tokens, places, owners, spread)[0], spread[0]


def _shared_characters(text: str, one: Tokenizer, other: Tokenizer) -> Tensor:
    """[token of one, token of the other]. The marks that open and close a text match each other."""
    left, right = (torch.tensor(each.encode(text).offsets) for each in (one, other))
    ends, starts = left[:, 1:].minimum(right[:, 1]), left[:, :1].maximum(right[:, 0])
    shared = (ends - starts).clamp(min=0).float()
    shared[0, 0] = shared[-1, -1] = 1
    return shared
