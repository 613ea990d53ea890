"""A book's pieces as arrays of words and marks."""

import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]

LOWER, CAPITALISED, UPPER = range(3)
CASES = 3
PADDING = 0
_ENDING_BUCKETS = 1024

_OPENING_DOUBLE = re.compile(r"""(?:(?<![^\s(\[])|(?<=--)(?="\w))"(?=\S)""")
_OPENING_SINGLE = re.compile(r"""(?<![^\s(\[“-])'(?=\w)""")
_TOKEN = re.compile(r"[^\W\d_]+(?:'(?![sS]\b)[^\W\d_]+)*|'[sS]\b|\d+|--|\S")


@dataclass(frozen=True)
class Words:
    spellings: Sequence[str]  # lower-cased and sorted, so their numbers say nothing of position
    keys: Ints  # each token's index into `spellings`
    cases: NDArray[np.int8]
    bounds: Ints  # piece i is the tokens from bounds[i] up to bounds[i + 1]

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def owners(self) -> Ints:
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.bounds))

    def take(self, pieces: Iterable[int]) -> "Words":
        spans = [np.arange(self.bounds[piece], self.bounds[piece + 1]) for piece in pieces]
        return self.recut(np.concatenate(spans), np.cumsum([0, *map(len, spans)]).tolist())

    def recut(self, tokens: NDArray[np.intp], bounds: Sequence[int]) -> "Words":
        """These tokens alone, as new pieces: what `read_words` would give for their text."""
        keys = self.keys[tokens]
        used = np.bincount(keys) > 0
        return Words(
            spellings=[self.spellings[key] for key in np.flatnonzero(used).tolist()],
            keys=(np.cumsum(used, dtype=np.int32) - 1)[keys],
            cases=self.cases[tokens],
            bounds=np.array(bounds, dtype=np.int32),
        )


def read_words(texts: Sequence[str]) -> Words:
    """Cut cleaned texts into tokens. Opening quotation marks are told from closing ones."""
    pieces = [_TOKEN.findall(_with_opening_quotes(text)) for text in texts]
    tokens = list(chain.from_iterable(pieces))
    forms = {form: number for number, form in enumerate(dict.fromkeys(tokens))}
    spellings = sorted({form.lower() for form in forms})
    key_of = {spelling: key for key, spelling in enumerate(spellings)}
    numbers = np.fromiter(map(forms.__getitem__, tokens), dtype=np.int32, count=len(tokens))
    return Words(
        spellings=spellings,
        keys=np.array([key_of[form.lower()] for form in forms], dtype=np.int32)[numbers],
        cases=np.array([_case(form) for form in forms], dtype=np.int8)[numbers],
        bounds=np.cumsum([0, *map(len, pieces)], dtype=np.int32),
    )


def token_spans(text: str) -> list[tuple[int, int]]:
    """Where in a cleaned text each of its tokens stands."""
    return [token.span() for token in _TOKEN.finditer(_with_opening_quotes(text))]


def _with_opening_quotes(text: str) -> str:
    return _OPENING_SINGLE.sub("‘", _OPENING_DOUBLE.sub("“", text))


def _case(form: str) -> int:
    if not form[0].isupper():
        return LOWER
    return UPPER if len(form) > 1 and form.isupper() else CAPITALISED


class Lexicon:
    """Numbers for the words that a model knows, commonest first.

    An unknown word gets one of the last numbers, by its ending, which hints at its part of speech.
    """

    def __init__(self, known: Sequence[str]) -> None:
        self.known = known
        self._numbers = {word: number for number, word in enumerate(known, start=PADDING + 1)}
        self.first_unknown = len(known) + 1

    def __len__(self) -> int:
        return self.first_unknown + _ENDING_BUCKETS

    def numbers(self, spellings: Sequence[str]) -> Ints:
        known = self._numbers
        return np.array([known.get(s) or self._unknown(s) for s in spellings], dtype=np.int32)

    def _unknown(self, spelling: str) -> int:
        ending = "0" if spelling.isdigit() else spelling[-3:]
        return self.first_unknown + zlib.crc32(ending.encode()) % _ENDING_BUCKETS


def edges(words: Words, width: int) -> tuple[Ints, Ints]:
    """Token indices of each piece's first and last `width` tokens; -1 where it is too short.

    Both run from the inside of the piece out to its edge, so the last column touches the break.
    """
    inwards = np.arange(width - 1, -1, -1, dtype=np.int32)
    fits = inwards < np.diff(words.bounds)[:, None]
    starts = np.where(fits, words.bounds[:-1, None] + inwards, -1)
    ends = np.where(fits, words.bounds[1:, None] - 1 - inwards, -1)
    return starts, ends
