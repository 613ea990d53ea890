"""The lexicon of one language in a model of many.

Each word has a gloss: the row of the English word that is nearest in meaning. The readers of
mentions, scenes and positions see only glosses, so every language shares what they have learnt.
The break reader also needs grammar, and so reads each word's own spelling and its endings too.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import msgspec
import numpy as np

from unshuffle.models.book import respelling
from unshuffle.models.book.settings import BookSettings
from unshuffle.models.book.words import PADDING, Ints, Lexicon, Reading, Words

ENDINGS = (1, 2, 3, 4)  # their lengths
_SHORTEST_SHARED_START = 5  # letters, by which an unknown word borrows a known one's gloss
_TELLING_TOKENS = 20_000  # a text this long ranks its own words better than a few other books do


class Glossary(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a model stores for one language."""

    known: list[str]  # commonest first
    glosses: list[int]
    stem_letters: int = 0  # by which the forms of a word are told; 0 if it has few
    names_by_use: bool = False  # since capitals do not show them
    is_slight: bool = False  # learnt from a user's few books, so the text at hand must help
    phrase_share: float = 0.0  # of `own_phrase_scores` in a break's score

    @property
    def has_words(self) -> bool:
        """That for any language which the model never saw has only marks."""
        return any(word.isalpha() for word in self.known)


def subwords_of(spelling: str) -> Iterator[str]:
    """The word itself and each of ENDINGS, or "" for an ending that it is too short to have."""
    word = "0" * len(spelling) if spelling.isdigit() else spelling
    yield word
    yield from (f"-{word[-length:]}" if length < len(word) else "" for length in ENDINGS)


class GlossedLexicon(Lexicon):
    def __init__(self, glossary: Glossary, subwords: Sequence[str], settings: BookSettings) -> None:
        super().__init__(glossary.known, settings)
        self.glossary, self.subwords = glossary, subwords
        self.phrase_share = glossary.phrase_share
        self._is_blank = not glossary.has_words
        self.is_slight = glossary.is_slight or self._is_blank
        self.first_unknown = max(self.first_unknown, settings.scene_words)
        self.unglossed = settings.scene_words  # the first row that no reader tells from the next
        self._glosses = dict(zip(glossary.known, glossary.glosses, strict=True))
        self._subwords = {part: row for row, part in enumerate(subwords, self.unglossed + 1)}

    def __len__(self) -> int:
        return self.unglossed + 1 + len(self.subwords)

    def read(self, words: Words) -> Reading:
        words, name_share = respelling.with_english_quotes(words), self.settings.name_share
        words, origins = respelling.with_characters_joined(words, self._glosses)
        if letters := self.glossary.stem_letters:
            is_common = self._ranks(words) <= self.settings.common_words
            words = respelling.with_forms_merged(words, letters, is_common, name_share)
        ranks = self._ranks(words)
        if self.glossary.names_by_use:
            words = respelling.with_names_told_by_use(words, ranks, name_share)
        return Reading(words, ranks, self.rows(words.spellings), origins)

    def rows(self, spellings: Sequence[str]) -> Ints:
        glosses = self._glosses
        return np.array([glosses.get(s) or self._borrowed(s) for s in spellings], dtype=np.int32)

    def break_rows(self, spellings: Sequence[str]) -> Ints:
        own = [self._subwords.get(part, PADDING) for s in spellings for part in subwords_of(s)]
        parts = np.array(own, dtype=np.int32).reshape(len(spellings), 1 + len(ENDINGS))
        return np.column_stack([self.rows(spellings), parts])

    def subword_rows(self, subwords: Sequence[str]) -> Ints:
        return np.array([self._subwords.get(part, PADDING) for part in subwords], dtype=np.int32)

    def _ranks(self, words: Words) -> Ints:
        ranks = self.numbers(words.spellings)
        if not (self._is_blank or (self.is_slight and len(words.keys) >= _TELLING_TOKENS)):
            return ranks
        is_word = np.array([spelling[0].isalnum() for spelling in words.spellings], dtype=bool)
        marks = sum(not known[0].isalnum() for known in self.known)
        guessed = marks + respelling.ranks_by_use(words, self.settings.name_share)
        unknown = np.maximum(ranks, is_word * self.first_unknown)
        return np.asarray(np.minimum(unknown, guessed), dtype=np.int32)

    def _borrowed(self, spelling: str) -> int:
        """Where words have many forms, no lexicon holds them all."""
        if starts := self._glosses_of_starts:
            for length in range(len(spelling), _SHORTEST_SHARED_START - 1, -1):
                if gloss := starts.get(spelling[:length]):
                    return gloss
        return self.unglossed

    @cached_property
    def _glosses_of_starts(self) -> dict[str, int]:
        """Each is that of the commonest word that starts so."""
        if not self.glossary.stem_letters:
            return {}
        return {
            word[:length]: gloss
            for word, gloss in reversed(self._glosses.items())
            for length in range(_SHORTEST_SHARED_START, len(word) + 1)
        }
