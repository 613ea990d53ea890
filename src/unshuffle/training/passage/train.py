"""Fine-tuning of the list-wise model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

from unshuffle.errors import UnshuffleError
from unshuffle.models.passage.inputs import Inputs, build_inputs, tokenize
from unshuffle.training.loop import Schedule, best_device, fit
from unshuffle.training.pair_network import ordering_loss
from unshuffle.training.passage.examples import Batch, cleaned
from unshuffle.training.passage.network import PassageNetwork

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_ENCODER_RATE = 1.5e-4
_HEAD_RATE = 7e-4
_TUNED_WIDTH = 384


def load_encoder(name: str) -> tuple[PassageNetwork, Tokenizer]:
    try:
        encoder = AutoModel.from_pretrained(name, use_safetensors=True)
        tokenizer: Tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
    except (OSError, ValueError) as error:
        raise UnshuffleError(
            f"Cannot load the encoder {name!r}: {str(error).splitlines()[0]} "
            "Give --encoder a Hugging Face model name, or a folder that holds one."
        ) from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return PassageNetwork(encoder), tokenizer


def fine_tune(
    network: PassageNetwork,
    tokenizer: Tokenizer,
    batches: Sequence[Batch],
    checkpoint: Path,
    seed: int,
) -> None:
    device = best_device()
    network.to(device)

    def loss_at(step: int, _: np.random.Generator) -> Tensor:
        sets = [build_inputs(tokenize(tokenizer, texts)) for texts in cleaned(batches[step])]
        return ordering_loss(network(*(part.to(device) for part in stack(sets))), before_weight=3)

    learnt = [(name, weight) for name, weight in network.named_parameters() if weight.requires_grad]
    # Wider encoders need gentler steps.
    encoder_rate = _ENCODER_RATE * min(1, _TUNED_WIDTH / network.spread.embedding_dim) ** 2
    rates = [
        ([weight for name, weight in learnt if name.startswith("layers.")], encoder_rate),
        ([weight for name, weight in learnt if not name.startswith("layers.")], _HEAD_RATE),
    ]
    fit(network, loss_at, rates, Schedule(len(batches), half_precision=True), checkpoint, seed)
    network.cpu()


def stack(sets: Sequence[Inputs]) -> list[Tensor]:
    return [
        pad_sequence(
            [torch.from_numpy(array) for array in arrays],
            batch_first=True,
            padding_value=-1 if field == "owners" else 0,
        )
        for field, arrays in zip(Inputs._fields, zip(*sets, strict=True), strict=True)
    ]
