"""What each classifier reads: so many tokens around a mention, a chapter's edge or a boundary."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from unshuffle.models.kim2022.batches import Batch
from unshuffle.models.kim2022.people import Mention

MAIN, OTHER = "<main>", "<other>"
LETTERS_A_TOKEN = 8  # a generous bound, so that a whole chapter need not be tokenised

Tokens = NDArray[np.int32]

_NOTHING: Tokens = np.zeros(0, np.int32)
_WORDS_REMEMBERED = 2**20


@dataclass(frozen=True)
class Lengths:
    """Of windows, in tokens of text. The paper's 512 include those that the tokenizer adds."""

    mention: int = 508  # on both sides together
    edge: int = 510
    boundary: int = 254  # on each side

    def reach(self, classifier: str) -> tuple[int, int]:
        """Before the window's focus, and after it."""
        return {
            "character": (self.mention // 2, self.mention // 2),
            "first": (0, self.edge),
            "last": (self.edge, 0),
            "boundary": (self.boundary, self.boundary),
        }[classifier]


class Window(NamedTuple):
    """The two sides of its focus. A mention opens the second."""

    before: Tokens
    after: Tokens
    is_pair: bool = False  # of two texts, which a separator will part


class Windows:
    windows_a_batch = 16

    def __init__(self, tokenizer: Tokenizer, lengths: Lengths) -> None:
        self.tokenizer, self.lengths = tokenizer, lengths
        probe = tokenizer.encode(MAIN, OTHER)  # shows what the tokenizer adds to a pair
        main, other = probe.tokens.index(MAIN), probe.tokens.index(OTHER)
        self.main, self.other = probe.ids[main], probe.ids[other]
        added = probe.ids[:main], probe.ids[main + 1 : other], probe.ids[other + 1 :]
        self._opening, self._separator, self._close = (np.array(ids, np.int32) for ids in added)
        self._word = lru_cache(_WORDS_REMEMBERED)(self._encode)

    def of(self, chapters: Sequence[str], mentions: Sequence[Mention]) -> "BookWindows":
        return BookWindows(self, chapters, mentions)

    def tokens(self, text: str) -> Tokens:
        """Word by word, since to remember each word's tokens is ten times as fast."""
        words = text.rstrip(" ").replace(" ", "\0 ").split("\0")
        return np.frombuffer(b"".join(map(self._word, words)), np.int32)

    def pack(self, windows: Sequence[Window]) -> Batch:
        """The second segment starts at the focus, so a network can tell which mention is meant."""
        longest = max(len(window.before) + len(window.after) for window in windows)
        added = len(self._opening) + len(self._close) + windows[0].is_pair * len(self._separator)
        batch = np.zeros((3, len(windows), max(1, longest + added)), np.int64)
        for row, (before, after, is_pair) in enumerate(windows):
            separator = self._separator if is_pair else _NOTHING
            ids = np.concatenate([self._opening, before, separator, after, self._close])
            batch[0, row, : len(ids)] = ids
            batch[1, row, len(ids) - len(after) - len(self._close) : len(ids)] = 1
            batch[2, row, : len(ids)] = 1
        return batch

    def _encode(self, word: str) -> bytes:
        ids = self.tokenizer.encode(word, add_special_tokens=False).ids
        return np.array(ids, np.int32).tobytes()


class BookWindows:
    def __init__(
        self, windows: Windows, chapters: Sequence[str], mentions: Sequence[Mention]
    ) -> None:
        self._windows, self._chapters, self._mentions = windows, chapters, mentions

    def window(self, classifier: str, a: int, b: int) -> Window:
        """`a` is a mention or a chapter, and `b` the chapter that may follow it."""
        before, after = self._windows.lengths.reach(classifier)
        if classifier == "character":
            return self._around(a, before, after)
        heads, tails = self._edges
        tail = tails[a][-before:] if before else _NOTHING
        if classifier == "boundary":
            return Window(tail, heads[b][:after], is_pair=True)
        return Window(tail, heads[a][:after])

    def _around(self, index: int, before: int, after: int) -> Window:
        """With the mention's person as <main>, and everyone else as <other>."""
        chapters, places = self._masked
        text, place = chapters[self._mentions[index].chapter], places[index]
        start = max(0, place - before)
        own = text[start : place + 1 + after]
        ids = np.where(own < 0, self._windows.other, own)
        ids[own == text[place]] = self._windows.main
        return Window(ids[: place - start], ids[place - start :])

    @cached_property
    def _edges(self) -> tuple[list[Tokens], list[Tokens]]:
        lengths, tokens = self._windows.lengths, self._windows.tokens
        letters = max(lengths.edge, lengths.boundary) * LETTERS_A_TOKEN
        heads = [tokens(text[:letters]) for text in self._chapters]
        return heads, [tokens(text[-letters:]) for text in self._chapters]

    @cached_property
    def _masked(self) -> tuple[dict[int, Tokens], list[int]]:
        """Chapters with a negative number for each person, and each mention's place in them."""
        people = dict.fromkeys(mention.person for mention in self._mentions)
        numbers = {person: np.array([-1 - n], np.int32) for n, person in enumerate(people)}
        chapters, places = {}, []
        for chapter, mentions in groupby(self._mentions, lambda mention: mention.chapter):
            text, parts, start = self._chapters[chapter], [], 0
            for mention in mentions:
                parts += [
                    self._windows.tokens(text[start : mention.start]),
                    numbers[mention.person],
                ]
                start = mention.end
            parts.append(self._windows.tokens(text[start:]))
            chapters[chapter] = np.concatenate(parts)
            places += np.flatnonzero(chapters[chapter] < 0).tolist()
        return chapters, places
