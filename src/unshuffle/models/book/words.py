"""A book's pieces as arrays of words and marks."""

import re
import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unshuffle.core.cancelling import checkpoint
from unshuffle.models.book.settings import BookSettings
from unshuffle.text.scripts import KANA_AND_HAN

Ints = NDArray[np.int32]

LOWER, CAPITALISED, UPPER = range(3)
CASES = 3
PADDING = 0

# These look behind only once the mark is found, which is many times quicker.
_OPENING_DOUBLE = re.compile(r'"(?:(?<![^\s(\[]")(?=\S)|(?<=--")(?=\w))')
_OPENING_SINGLE = re.compile(r"'(?<![^\s(\[“-]')(?=\w)")
# Chinese and Japanese have no spaces, so each of their characters is a token.
_LETTERS = rf"[^\W\d_{KANA_AND_HAN}]+"
# French and Italian, as in "l'homme" and "dell'arte", but not "d'ye" or "t'other".
_ELISION = (
    r"(?i:(?:[cdjlmns]|t(?!'o)|un|(?:jus|lors|puis|quoi)?qu|(?:a|da|de|ne|que|su)ll)"
    r"'(?=[aehiouàâéèêëîïôùûœ]|y\b))"
)
_TOKEN_OR_SPACE = re.compile(
    rf" |{_LETTERS}+(?!')|{_ELISION}|{_LETTERS}(?:'(?![sS]\b){_LETTERS})*|'[sS]\b|\d+|--|\S"
)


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

    def is_first(self) -> NDArray[np.bool_]:
        """Whether each token opens its piece, and so follows whichever piece was given before."""
        is_first = np.zeros(len(self.keys) + 1, dtype=bool)
        is_first[self.bounds] = True
        return is_first[:-1]

    def is_mostly_capital(self, share: float) -> NDArray[np.bool_]:
        """Whether more than `share` of each spelling's uses have a capital."""
        size = len(self.spellings)
        capitalised = np.bincount(self.keys[self.cases != LOWER], minlength=size)
        return capitalised > share * np.bincount(self.keys, minlength=size)

    def key_of(self, spelling: str) -> int:
        """-1 if no piece has it."""
        key = bisect_left(self.spellings, spelling)
        return key if key < len(self.spellings) and self.spellings[key] == spelling else -1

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
    forms, tokens, bounds = _tokens(texts)
    lowered = [form.lower() for form in forms]
    spellings = sorted(set(lowered))
    keys = _look_up(dict(zip(spellings, count())), lowered)
    cases = np.array([_case(form) for form in forms], dtype=np.int8)
    return Words(spellings, keys.take(tokens), cases.take(tokens), bounds)


def _tokens(texts: Sequence[str]) -> tuple[list[str], Ints, Ints]:
    """The distinct tokens, each token's index into those, and the pieces' bounds.

    No token depends on anything past a space. So each distinct chunk between spaces is cut only
    once, and a novel has about a sixth as many of those as it has words.
    """
    chunks: dict[str, int] = defaultdict(count().__next__)
    pieces = [_look_up(chunks, text.split()) for text in texts]
    spaced = _with_opening_quotes(" ".join(["", *chunks, ""]))
    forms: dict[str, int] = defaultdict(count().__next__, {" ": -1})
    cut = _look_up(forms, _TOKEN_OR_SPACE.findall(spaced))
    spaces = np.flatnonzero(cut < 0)

    used = np.concatenate([np.zeros(0, dtype=np.int32), *pieces])
    lengths = (np.diff(spaces) - 1).take(used)
    starts = np.concatenate([[0], lengths.cumsum()])
    places = np.arange(starts[-1]) + np.repeat(spaces.take(used) + 1 - starts[:-1], lengths)
    bounds = starts[np.cumsum([0, *map(len, pieces)])].astype(np.int32)
    return list(forms)[1:], cut.take(places), bounds


def _look_up(numbers: dict[str, int], strings: Sequence[str]) -> Ints:
    checkpoint()
    return np.fromiter(map(numbers.__getitem__, strings), dtype=np.int32, count=len(strings))


def token_spans(text: str) -> list[tuple[int, int]]:
    """Where in a cleaned text each of its tokens stands."""
    found = _TOKEN_OR_SPACE.finditer(_with_opening_quotes(text))
    return [token.span() for token in found if token[0] != " "]


def _with_opening_quotes(text: str) -> str:
    return _OPENING_SINGLE.sub("‘", _OPENING_DOUBLE.sub("“", text))


def _case(form: str) -> int:
    if not form[0].isupper():
        return LOWER
    return UPPER if len(form.rstrip("'")) > 1 and form.isupper() else CAPITALISED


class Reading(NamedTuple):
    """A text as a lexicon has it. `numbers` and `rows` have one entry for each spelling."""

    words: Words
    numbers: Ints  # in the lexicon, so the commonest words have the lowest
    rows: Ints  # in the readers' tables
    origins: Ints | None = None  # the written token at which each starts, if some were joined


class Lexicon:
    """Numbers for the words that a model knows, commonest first, and how it reads them.

    An unknown word gets one of the last numbers, by its ending, which hints at its part of speech.
    """

    is_slight = False  # whether it knows the language little, or not at all
    phrase_share = 0.0

    def __init__(self, known: Sequence[str], settings: BookSettings) -> None:
        self.known, self.settings = known, settings
        self._numbers = {word: number for number, word in enumerate(known, start=PADDING + 1)}
        self.first_unknown = len(known) + 1

    def __len__(self) -> int:
        return self.first_unknown + self.settings.ending_buckets

    def read(self, words: Words) -> Reading:
        numbers = self.numbers(words.spellings)
        return Reading(words, numbers, numbers)

    def rows(self, spellings: Sequence[str]) -> Ints:
        return self.numbers(spellings)

    def break_rows(self, spellings: Sequence[str]) -> Ints:
        """For each spelling, its row in the break reader's table, or several that are added up."""
        return self.numbers(spellings)

    def numbers(self, spellings: Sequence[str]) -> Ints:
        known = self._numbers
        return np.array([known.get(s) or self._unknown(s) for s in spellings], dtype=np.int32)

    def _unknown(self, spelling: str) -> int:
        ending = "0" if spelling.isdigit() else spelling[-3:]
        return self.first_unknown + zlib.crc32(ending.encode()) % self.settings.ending_buckets


def break_inputs(
    words: Words, tokens: NDArray[np.integer], lexicon: Lexicon
) -> list[NDArray[np.int64]]:
    """What the break reader takes for these tokens: their rows and their cases. -1 is padding."""
    keys, places = np.unique(words.keys[tokens], return_inverse=True)
    rows = lexicon.break_rows([words.spellings[key] for key in keys.tolist()])
    inputs = [rows[places.reshape(tokens.shape)], words.cases[tokens]]
    for values in inputs:
        values[tokens < 0] = PADDING
    return [values.astype(np.int64) for values in inputs]


def edges(words: Words, width: int) -> tuple[Ints, Ints]:
    """Token indices of each piece's first and last `width` tokens; -1 where it is too short.

    Both run from the inside of the piece out to its edge, so the last column touches the break.
    """
    inwards = np.arange(width - 1, -1, -1, dtype=np.int32)
    fits = inwards < np.diff(words.bounds)[:, None]
    starts = np.where(fits, words.bounds[:-1, None] + inwards, -1)
    ends = np.where(fits, words.bounds[1:, None] - 1 - inwards, -1)
    return starts, ends
