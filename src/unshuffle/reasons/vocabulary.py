"""The words of a set of pieces, counted as the whole-book model counts them."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from unshuffle.models.book.counts import count_words
from unshuffle.models.book.words import LOWER, Lexicon, read_words, token_spans
from unshuffle.text.languages import words as listed
from unshuffle.text.scripts import UNSPACED
from unshuffle.text.sentences import sentence_spans

_EVERYDAY_WORDS = 1000  # the start of the lexicon
_LONG_WORD = re.compile(rf"[^\W\d_]{{3,}}|[{UNSPACED}]{{2}}")
_REACH = 130  # characters of a sentence that are quoted on either side of a mention
_SHORT_TITLES = [title.lower() for title in listed("honorifics", "short")]
_LONG_TITLES = [title for key in ("women", "others", "more") for title in listed("honorifics", key)]
INVOKED = ("god", "heaven", "providence")  # named, but no part of the cast
TITLES = frozenset([*_SHORT_TITLES, *map(str.lower, _LONG_TITLES)])


class Vocabulary:
    def __init__(self, texts: Sequence[str], lexicon: Lexicon) -> None:
        self.texts = texts
        self.counts = count_words(read_words(texts), lexicon)
        self.words = self.counts.words
        self._spans: dict[int, NDArray[np.int32]] = {}

    @cached_property
    def is_telling(self) -> NDArray[np.bool_]:
        """For each spelling, whether a reader would take it for a word that says something."""
        is_word = [_LONG_WORD.fullmatch(s) and s not in TITLES for s in self.spellings]
        telling = np.array(is_word, dtype=bool) & (self.counts.numbers > _EVERYDAY_WORDS)
        return np.asarray(telling | self.is_proper)

    @cached_property
    def is_proper(self) -> NDArray[np.bool_]:
        """The model's names, less titles and the words that only ever open a sentence."""
        keys = self.words.keys
        leads_on = np.array([s[0].isalpha() or s == "," for s in self.spellings], dtype=bool)
        inside = leads_on[keys[:-1]]
        inside[1:] |= self.among(_SHORT_TITLES)[keys[:-2]]
        inside &= (self.words.cases[1:] != LOWER) & (np.diff(self.counts.owners) == 0)
        is_odd = [len(s) < 2 or s in TITLES or s.startswith("i'") for s in self.spellings]
        is_seen_inside = np.bincount(keys[1:][inside], minlength=len(is_odd)) > 0
        return np.asarray(self.counts.is_name & is_seen_inside & ~np.array(is_odd, dtype=bool))

    @property
    def spellings(self) -> Sequence[str]:
        return self.words.spellings

    def among(self, spellings: Sequence[str] | frozenset[str]) -> NDArray[np.bool_]:
        return np.array([spelling in spellings for spelling in self.spellings], dtype=bool)

    def tokens(self, piece: int) -> slice:
        return slice(int(self.words.bounds[piece]), int(self.words.bounds[piece + 1]))

    def word_before(self, token: int) -> int | None:
        """The token before this one in its piece, stepping over the stop in "Mrs. Gray"."""
        start = self.tokens(self.counts.owners[token]).start
        if token - 2 >= start and self.spelling(token - 1) == ".":
            return token - 2 if self.spelling(token - 2) in _SHORT_TITLES else token - 1
        return token - 1 if token > start else None

    def word_after(self, token: int) -> int | None:
        return token + 1 if token + 1 < self.tokens(self.counts.owners[token]).stop else None

    def spelling(self, token: int | None) -> str:
        return "" if token is None else self.spellings[self.words.keys[token]]

    def written(self, first: int, last: int) -> str:
        """These tokens as their piece has them."""
        text, start, stop = self._located(first, last)
        return text[start:stop]

    def sentence(self, first: int, last: int) -> str:
        """The one that holds these tokens. A long one is cut short at either end."""
        text, start, stop = self._located(first, last)
        offset = max(0, start - 2 * _REACH)
        # Without its quotation marks, a long speech is cut into sentences too.
        around = text[offset : stop + 2 * _REACH].replace('"', " ")
        spans = [(offset + a, offset + b) for a, b in sentence_spans(around)]
        begin = max((a for a, _ in spans if a <= start), default=offset)
        end = min((b for _, b in spans if b >= stop), default=stop)
        begin, end = begin - (text[:begin][-1:] == '"'), end + (text[end:][:1] == '"')
        before, after = text[begin:start], text[stop:end]
        if len(before) > _REACH:
            before = "…" + before[-_REACH:].split(" ", 1)[-1]
        if len(after) > _REACH:
            after = after[:_REACH].rsplit(" ", 1)[0] + "…"
        return (before + text[start:stop] + after).replace("--", "—")

    def _located(self, first: int, last: int) -> tuple[str, int, int]:
        piece = int(self.counts.owners[last])
        if piece not in self._spans:
            self._spans[piece] = np.array(token_spans(self.texts[piece]), dtype=np.int32)
        spans, start = self._spans[piece], self.counts.written.bounds[piece]
        if (origins := self.counts.origins) is not None:
            following = origins[last + 1] if last + 1 < len(origins) else start + len(spans)
            first, last = origins[first], following - 1
        return self.texts[piece], int(spans[first - start, 0]), int(spans[last - start, 1])

    def form(self, key: int, piece: int) -> str:
        """A spelling as it is shown: a name as this piece writes it, and any other word small."""
        tokens = self.tokens(piece)
        token = tokens.start + int(np.argmax(self.words.keys[tokens] == key))
        written = self.written(token, token)
        return written if self.counts.is_name[key] else written.lower()

    def rare_in_both(self, a: int, b: int, most: int) -> list[str]:
        """The telling words that two pieces share and few others have, the rarest first."""
        counts = self.counts
        keys = np.intersect1d(self.words.keys[self.tokens(a)], self.words.keys[self.tokens(b)])
        keys = keys[self.is_telling[keys] & (counts.holders[keys] <= max(3, len(counts) // 10))]
        ranked = keys[np.lexsort((-counts.numbers[keys], counts.holders[keys]))]
        return [self.form(key, a) for key in ranked[:most].tolist()]
