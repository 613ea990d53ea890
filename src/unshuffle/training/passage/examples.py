"""The mix of ordered sentences and paragraphs that the list-wise model learns from."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby, islice
from pathlib import Path

import numpy as np

from unshuffle.corpora.rows import read_split
from unshuffle.models.cleaning import clean
from unshuffle.models.passage.inputs import TOKENS_A_SET
from unshuffle.segment.sentences import split_sentences

Example = list[str]
Batch = list[Example]
Source = tuple[list[Example], float]  # examples, and their share of the training steps

_TOKENS_A_BATCH = 1500
_CHARACTERS_A_TOKEN = 4.8
_MOST_PIECES = 20


def read_sources(data: Path, seed: int) -> list[Source]:
    random = np.random.default_rng(seed)
    abstracts = [split_sentences(row["abstract"]) for row in read_split(data / "abstracts", "train")]
    articles = [row["paragraphs"] for row in read_split(data / "articles", "train")]
    article_sentences = [split_sentences(p) for paragraphs in articles for p in paragraphs]
    article_paragraphs = [run for paragraphs in articles for run in _runs(paragraphs, random)]

    novel_sentences, novel_paragraphs = [], []
    for row in read_split(data / "novels", "train"):
        for chapter in row["chapters"]:
            paragraphs = chapter.split("\n\n")
            runs = list(_runs(paragraphs, random))
            novel_paragraphs.append(runs[random.integers(len(runs))])
            # Narration, since a run of one-line speeches seldom has a single right order.
            told = [p for p in paragraphs if len(p) > 250] or paragraphs
            sentences = split_sentences(told[random.integers(len(told))])
            novel_sentences.append(next(_runs(sentences, random), []))
    return [
        (abstracts, 0.60),
        (article_sentences, 0.14),
        (article_paragraphs, 0.14),
        (novel_sentences, 0.08),
        (novel_paragraphs, 0.04),
    ]


def plan_batches(sources: Sequence[Source], steps: int, seed: int) -> list[Batch]:
    """One batch a step. A longer plan begins with the shorter one, so a run can be extended."""
    usable = [
        (kept, share)
        for examples, share in sources
        if (kept := [example for example in examples if 2 <= len(example) <= _MOST_PIECES])
    ]
    streams = [_endless_batches(examples, seed) for examples, _ in usable]
    shares = np.array([share for _, share in usable])
    choices = np.random.default_rng(seed).choice(len(streams), steps, p=shares / shares.sum())
    return [next(streams[choice]) for choice in choices]


def cleaned(batch: Batch) -> Batch:
    return [[clean(piece) for piece in example] for example in batch]


def _runs(pieces: Sequence[str], random: np.random.Generator) -> Iterator[Example]:
    start = 0
    while start < len(pieces):
        length = int(random.integers(4, 11) if random.random() < 0.9 else random.integers(11, 19))
        yield list(pieces[start : start + length])
        start += length


def _endless_batches(examples: Sequence[Example], seed: int) -> Iterator[Batch]:
    for epoch in count():
        random = np.random.default_rng([seed, epoch])
        ranked = sorted(examples, key=lambda e: (len(e), _tokens(e) * random.uniform(1, 1.03)))
        batches = [batch for _, alike in groupby(ranked, len) for batch in _fill(alike)]
        yield from (batches[index] for index in random.permutation(len(batches)))


def _fill(examples: Iterable[Example]) -> Iterator[Batch]:
    remaining = iter(examples)
    for example in remaining:
        yield [example, *islice(remaining, round(_TOKENS_A_BATCH / _tokens(example)) - 1)]


def _tokens(example: Example) -> float:
    return min(sum(len(piece) / _CHARACTERS_A_TOKEN + 2 for piece in example), TOKENS_A_SET)
