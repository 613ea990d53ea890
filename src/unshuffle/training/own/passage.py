"""The list-wise model, for one unit of a user's texts."""

from collections.abc import Sequence

import numpy as np
import torch
from tokenizers import Tokenizer

from unshuffle.corpora.documents import Text
from unshuffle.models.cleaning import clean
from unshuffle.models.passage.inputs import build_inputs
from unshuffle.models.passage.model import NETWORK, TOKENIZER
from unshuffle.models.tokens import read_tokenizer
from unshuffle.training.loop import Start
from unshuffle.training.own.effort import growing
from unshuffle.training.own.holding_out import sets_of
from unshuffle.training.own.parent import Parent
from unshuffle.training.passage.examples import TOKENS_A_BATCH, cut_runs, plan_batches
from unshuffle.training.passage.network import PassageNetwork
from unshuffle.training.passage.train import fine_tune, load_encoder, write_model
from unshuffle.training.recovering import recover_passage
from unshuffle.training.run import Run
from unshuffle.units import Unit

_PASSES = 2
_CUTTINGS = 3  # of each text into runs of paragraphs, so that no pass repeats a set
_PACE = 0.4
_NEW_STEPS = 3  # times those of an adapted model
_SAMPLE = 200  # sets, to tell their usual length


def first_network(
    parent: Parent | None, encoder: str, seed: int
) -> tuple[PassageNetwork, Tokenizer]:
    if parent:
        return recover_passage(parent.passage / NETWORK), read_tokenizer(parent.passage / TOKENIZER)
    torch.manual_seed(seed)
    return load_encoder(encoder)


def train_passage(
    run: Run,
    unit: Unit,
    texts: Sequence[Text],
    network: PassageNetwork,
    tokenizer: Tokenizer,
    is_new: bool,
) -> None:
    sets = [each for text in texts for each in sets_of(text, unit)]
    sample = ([*map(clean, each)] for each in sets[:: len(sets) // _SAMPLE + 1])
    tokens = len(sets) * float(np.mean([len(build_inputs(tokenizer, s).tokens) for s in sample]))
    steps = growing(_PASSES * tokens / TOKENS_A_BATCH, knee=200) * (_NEW_STEPS if is_new else 1)
    if unit == "paragraph":
        random = np.random.default_rng(run.seed)
        sets += [s for text in [*texts] * _CUTTINGS for s in cut_runs(text.pieces, random)]
    batches = plan_batches([(sets, 1.0)], tokenizer, run.seed)
    start = None if is_new else Start(network.state_dict(), _PACE)
    fine_tune(network, batches, run.scaled(steps), run.checkpoint("passage"), run.seed, start)
    write_model(network, tokenizer, run.output)
