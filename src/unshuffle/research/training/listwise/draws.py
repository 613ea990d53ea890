"""Ways to draw one ordered set from a text, as users' sets come: whole, an opening, or a run."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from numpy.random import Generator

from unshuffle.text.sentences import split_sentences

MOST_PIECES = 20
_LONG_SHARE = 0.08
_GAPPED_SHARE = 0.1
_TOLD_CHARACTERS = 250  # a run of one-line speeches seldom has a single right order


def whole(pieces: Sequence[str], random: Generator) -> list[str]:
    """All the pieces of a short text, and now and then a run of them."""
    if len(pieces) <= 10 and random.random() < 0.85:
        return list(pieces)
    return run(pieces, random)


def opening(pieces: Sequence[str], random: Generator) -> list[str]:
    return list(pieces[: _count(random)])


def run(pieces: Sequence[str], random: Generator) -> list[str]:
    count = min(_count(random), len(pieces))
    start = int(random.integers(len(pieces) - count + 1))
    return list(pieces[start : start + count])


def scattered(pieces: Sequence[str], random: Generator) -> list[str]:
    """Pieces from a long stretch, as the windows of a long list hold them."""
    count = min(int(random.integers(6, 13)), len(pieces))
    span = min(count * int(random.integers(2, 9)), len(pieces))
    start = random.integers(len(pieces) - span + 1)
    return [pieces[start + place] for place in np.sort(random.permutation(span)[:count])]


def opening_sentences(
    paragraphs: Sequence[str], random: Generator, language: str = "en"
) -> list[str]:
    sentences = (each for paragraph in paragraphs for each in split_sentences(paragraph, language))
    return list(islice(sentences, _count(random)))


def running_sentences(
    paragraphs: Sequence[str], random: Generator, language: str = "en"
) -> list[str]:
    return opening_sentences(paragraphs[int(random.integers(len(paragraphs))) :], random, language)


def paragraph_sentences(
    paragraphs: Sequence[str], random: Generator, language: str = "en"
) -> list[str]:
    told = [paragraph for paragraph in paragraphs if len(paragraph) > _TOLD_CHARACTERS]
    if not told:
        return []
    return whole(split_sentences(told[random.integers(len(told))], language), random)


def with_gaps(pieces: list[str], random: Generator) -> list[str]:
    """Some sets lose a piece or two, as users' do."""
    if len(pieces) < 5 or random.random() > _GAPPED_SHARE:
        return pieces
    lost = random.integers(len(pieces), size=random.integers(1, 3))
    return [piece for place, piece in enumerate(pieces) if place not in lost]


def _count(random: Generator) -> int:
    if random.random() < _LONG_SHARE:
        return int(random.integers(9, MOST_PIECES + 1))
    return int(random.integers(3, 9))
