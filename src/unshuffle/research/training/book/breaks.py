"""The break reader: does this run of words go on with that one?

One LSTM reads forwards and one backwards. At every gap of a text, the two states must pick each
other out from the states at other gaps of the same book. Each token is thus an example, at the
cost of reading that one token, which is what lets a CPU see tens of millions of breaks.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from unshuffle.models.book.glosses import GlossedLexicon
from unshuffle.models.book.words import (
    CASES,
    PADDING,
    Lexicon,
    Words,
    break_inputs,
    edges,
    read_words,
)
from unshuffle.research.training.book.books import Book
from unshuffle.research.training.export import Storage, export
from unshuffle.research.training.loop import Schedule, Start, best_device, fit
from unshuffle.research.training.pair_network import NEVER

_WORD_WIDTH = 128
_STATE_WIDTH = 256
_RUNS_A_STEP = 48
_RUN_LENGTH = 64
TOKENS_A_STEP = _RUNS_A_STEP * _RUN_LENGTH
_NEIGHBOURHOOD = 24_000  # tokens; rivals come from nearby, as the other pages of a stack do
_SENTENCE_MARKS = '.!?"。」'
_SENTENCE_BREAK_WEIGHT = 0.25


class EdgeReader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.lstm = nn.LSTM(_WORD_WIDTH, _STATE_WIDTH, num_layers=2)
        self.out = nn.Linear(_STATE_WIDTH + _WORD_WIDTH, _STATE_WIDTH)

    def forward(self, vectors: Tensor) -> Tensor:
        # CUDA's autocast gives cuDNN's LSTM float16 whatever is asked, and no loss is scaled here.
        with torch.autocast("cuda", enabled=False):
            states, _ = self.lstm(vectors)
        reading: Tensor = self.out(torch.cat([states, 0.3 * vectors.to(states.dtype)], dim=-1))
        return reading


class BreakReader(nn.Module):
    def __init__(self, lexicon_size: int) -> None:
        super().__init__()
        self.words = nn.Embedding(lexicon_size, _WORD_WIDTH)
        self.cases = nn.Embedding(CASES, _WORD_WIDTH)
        nn.init.normal_(self.words.weight, std=0.2)
        nn.init.normal_(self.cases.weight, std=0.2)
        self.forwards = EdgeReader()
        self.backwards = EdgeReader()

    def embed(self, numbers: Tensor, cases: Tensor) -> Tensor:
        words = self.words(numbers)
        if numbers.dim() > cases.dim():  # each word has several subwords
            words = words.sum(dim=2)
        vectors: Tensor = words + self.cases(cases)
        return vectors

    def forward(
        self, start_numbers: Tensor, start_cases: Tensor, end_numbers: Tensor, end_cases: Tensor
    ) -> tuple[Tensor, Tensor]:
        """One vector for each piece's start and one for its end, from `words.edges` rows."""
        starts = self.backwards(self.embed(start_numbers.transpose(0, 1), start_cases.T))
        ends = self.forwards(self.embed(end_numbers.transpose(0, 1), end_cases.T))
        return starts[-1], ends[-1]


def train_breaks(
    books: Sequence[Book],
    lexicon: Lexicon,
    steps: int,
    checkpoint: Path,
    seed: int,
    start: Start | None = None,
) -> BreakReader:
    texts, sizes = [(book.words, lexicon) for book in books], [len(b.words.keys) for b in books]
    return fit_breaks(texts, sizes, steps, checkpoint, seed, start)


def fit_breaks(
    texts: Sequence[tuple[Words, Lexicon]],
    shares: Sequence[float],
    steps: int,
    checkpoint: Path,
    seed: int,
    start: Start | None,
) -> BreakReader:
    """Each text has its share of the steps, and may have a lexicon of its own."""
    torch.manual_seed(seed)
    device = best_device()
    reader = BreakReader(len(texts[0][1])).to(device)
    chances = np.array(shares) / np.sum(shares)

    def loss_at(_: int, random: np.random.Generator) -> Tensor:
        words, lexicon = texts[random.choice(len(texts), p=chances)]
        tokens = _choose_runs(len(words.keys), random)
        inputs = break_inputs(words, tokens, lexicon)
        vectors = reader.embed(*(torch.tensor(array, device=device) for array in inputs))
        ends = reader.forwards(vectors[:-1])
        starts = reader.backwards(vectors[1:].flip(0)).flip(0)
        loss = matching_loss(ends @ starts.transpose(1, 2))

        # Among all gaps a sentence break is easy to match, so these also compete on their own.
        marked = torch.tensor(
            np.isin(words.keys[tokens], [*map(words.key_of, _SENTENCE_MARKS)]), device=device
        )
        gap, run = torch.nonzero(marked[:-1] & ~marked[1:], as_tuple=True)
        if len(gap) < 2:
            return loss
        overlapping = (run[:, None] == run) & (gap[:, None] != gap)
        scores = ends[gap, run].float() @ starts[gap, run].float().T + NEVER * overlapping
        return loss + _SENTENCE_BREAK_WEIGHT * matching_loss(scores)

    others = [weight for name, weight in reader.named_parameters() if name != "words.weight"]
    rates = [(list(reader.words.parameters()), 1.2e-2), (others, 2.5e-3)]
    fit(reader, loss_at, rates, Schedule(steps, half_precision=True), checkpoint, seed, start)
    return reader.cpu()


def export_breaks(
    reader: BreakReader, lexicon: Lexicon, path: Path, storage: Storage = "float32"
) -> None:
    words = read_words(["It rained.", "We stayed in."])
    sides = edges(words, lexicon.settings.break_width)
    example = [torch.tensor(each) for side in sides for each in break_inputs(words, side, lexicon)]
    export(reader, example, path, quantised=["Gather", "LSTM"], storage=storage, shape={})


def for_lexicon(reader: BreakReader, old: Lexicon, new: Lexicon) -> dict[str, Tensor]:
    """The reader's weights for another lexicon. A word new to it starts as its ending did."""
    weights = reader.state_dict()
    weights["words.weight"] = weights["words.weight"][old_rows(new, old)]
    return weights


def old_rows(lexicon: Lexicon, old: Lexicon) -> Tensor:
    """For each number of `lexicon`, that of `old` for the same word, or for the same ending."""
    if isinstance(lexicon, GlossedLexicon) and isinstance(old, GlossedLexicon):
        glosses = np.arange(lexicon.unglossed + 1)  # which mean the same in every language
        return torch.tensor(np.concatenate([glosses, old.subword_rows(lexicon.subwords)]))
    endings = np.arange(old.first_unknown, len(old))
    return torch.tensor(np.concatenate([[PADDING], old.numbers(lexicon.known), endings]))


def _choose_runs(length: int, random: np.random.Generator) -> np.ndarray:
    """Token indices, [position in run, run], of runs that do not overlap."""
    span = min(length, _NEIGHBOURHOOD)
    slots = random.permutation(span // _RUN_LENGTH)[:_RUNS_A_STEP]
    starts = random.integers(length - span + 1) + slots * _RUN_LENGTH
    return np.arange(_RUN_LENGTH)[:, None] + starts


def matching_loss(scores: Tensor) -> Tensor:
    scores = scores.float()
    chances = functional.log_softmax(scores, dim=-1) + functional.log_softmax(scores, dim=-2)
    return -chances.diagonal(dim1=-2, dim2=-1).mean() / 2
