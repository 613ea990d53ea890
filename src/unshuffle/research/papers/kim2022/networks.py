"""Hugging Face models as functions of one packed batch."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import AddedToken, Tokenizer
from tokenizers.processors import TemplateProcessing
from torch import Tensor, nn
from transformers import (
    AutoModelForSequenceClassification,
    AutoModelForTokenClassification,
    PreTrainedModel,
)

from unshuffle.core.errors import UnshuffleError
from unshuffle.models.kim2022.windows import MAIN, OTHER
from unshuffle.models.pretrained import load_pretrained
from unshuffle.research.training.export import export


class Packed(nn.Module):
    def __init__(self, model: PreTrainedModel) -> None:
        super().__init__()
        self.model = model

    def forward(self, batch: Tensor) -> Tensor:
        config, mask = self.model.config, batch[2]
        ids = batch[0].masked_fill(mask == 0, config.pad_token_id or 0)
        segments = {"token_type_ids": batch[1]} if getattr(config, "type_vocab_size", 0) > 1 else {}
        logits: Tensor = self.model(input_ids=ids, attention_mask=mask, **segments).logits
        return logits

    @torch.no_grad()
    def run(self, batch: NDArray[np.int64]) -> list[NDArray[Any]]:
        """As its exported graph would be called."""
        return [self(torch.from_numpy(batch).to(self.model.device)).float().cpu().numpy()]


def load_classifier(name: str, classes: int, seed: int) -> tuple[Packed, Tokenizer]:
    torch.manual_seed(seed)
    model, tokenizer = load_pretrained(
        AutoModelForSequenceClassification,
        name,
        "--encoder",
        num_labels=classes,
        ignore_mismatched_sizes=True,
        attn_implementation="eager",
    )
    if model.config.pad_token_id is None:  # GPT-2 has no token for padding, or to separate texts
        model.config.pad_token_id = end = model.config.eos_token_id
        model.config.use_cache = False
        mark = tokenizer.id_to_token(end)
        tokenizer.post_processor = TemplateProcessing("$A", f"$A {mark} $B", [(mark, end)])
    tokenizer.add_special_tokens([AddedToken(mark, lstrip=True) for mark in (MAIN, OTHER)])
    model.resize_token_embeddings(tokenizer.get_vocab_size(), mean_resizing=False)
    return Packed(model), tokenizer


def load_vocabulary(name: str, seed: int) -> tuple[Tokenizer, Tensor]:
    """An encoder's tokenizer, and the vector of each token."""
    network, tokenizer = load_classifier(name, 2, seed)
    (vectors,) = network.model.get_input_embeddings().parameters()
    return tokenizer, vectors.detach().float()


def load_ner(name: str) -> tuple[Packed, Tokenizer, list[int]]:
    """The last of these are the labels that mean a person."""
    model, tokenizer = load_pretrained(
        AutoModelForTokenClassification, name, "--ner", attn_implementation="eager"
    )
    labels = model.config.id2label or {}
    people = [int(n) for n, label in labels.items() if label.upper().endswith(("PER", "PERSON"))]
    if not people:
        raise UnshuffleError(
            f"The model {name!r} has no label PER or PERSON. "
            "Give --ner one that tags people, such as dslim/bert-base-NER."
        )
    return Packed(model).eval(), tokenizer, people


def export_packed(network: nn.Module, path: Path, is_quantised: bool = True) -> None:
    example = torch.ones((3, 2, 7), dtype=torch.int64)
    example[2, 1, 5:] = 0  # without padding, the trace would leave out the mask
    export(network.cpu(), [example], path, quantised=["MatMul"] if is_quantised else [])


def short_name(model: str) -> str:
    return re.sub(r"[^\w.-]", "-", Path(model).resolve().name)
