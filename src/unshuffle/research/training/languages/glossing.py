"""For each word of a language, the English word that a multilingual encoder finds nearest."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from unshuffle.models.book.words import LOWER, PADDING, Lexicon
from unshuffle.research.training.book.books import Book

_WORDS_A_BATCH = 256
_NEIGHBOURS = 10
# A word and its gloss are about as common. This keeps German "die" from English "die".
_FREE_RATIO, _RANK_PENALTY, _RANK_OFFSET = 3.0, 0.12, 10
_PASSAGES, _PASSAGE_WORDS = 160, 40
_FEWEST_IN_CONTEXT = 4  # uses among those
_WIDE_MARKS = {"。": ".", "、": ",", "「": "“", "」": '"'}


class Glosser:
    def __init__(self, encoder: str, english: Lexicon, books: Sequence[Book]) -> None:
        from transformers import AutoModel

        from unshuffle.models.pretrained import load_pretrained

        self._encoder, self._tokenizer = load_pretrained(AutoModel, encoder, "--encoder")
        self._english = list(english.known[: english.settings.scene_words - 1])
        read = self._read_in_context(books)
        self._in_context = {word: read[word] for word in self._english if word in read}

    def glosses(self, known: Sequence[str], books: Sequence[Book]) -> list[int]:
        """The English words' numbers. `known` has the commonest first."""
        numbers = {word: number for number, word in enumerate(self._english, PADDING + 1)}
        glosses = dict(zip(known, self._by_themselves(known), strict=True))
        glosses |= self.by_their_use(books)
        return [numbers[glosses[word]] for word in known]

    def by_their_use(self, books: Sequence[Book]) -> dict[str, str]:
        """For marks and the commonest words, which mean little by themselves."""
        own, english = self._read_in_context(books), list(self._in_context)
        glosses = {mark: mark for mark in self._english if not mark[-1].isalpha()} | _WIDE_MARKS
        if own and english:
            vectors = (_unit(torch.stack(list(each.values()))) for each in (own, self._in_context))
            nearest = _likeness(*vectors).argmax(dim=1).tolist()
            glosses |= {word: english[number] for word, number in zip(own, nearest, strict=True)}
        return glosses

    @cached_property
    def _vectors(self) -> Tensor:
        return self._encode(self._english)

    def _by_themselves(self, known: Sequence[str]) -> list[str]:
        likeness = _likeness(self._encode(known), self._vectors)
        own, theirs = ((torch.arange(size) + _RANK_OFFSET).log() for size in likeness.shape)
        excess = ((own[:, None] - theirs).abs() - np.log(_FREE_RATIO)).clamp(min=0)
        nearest = (likeness - _RANK_PENALTY * excess.square()).argmax(dim=1).tolist()
        return [self._english[number] for number in nearest]

    @torch.no_grad()
    def _read_in_context(self, books: Sequence[Book]) -> dict[str, Tensor]:
        """The mean state of each word that a sample of passages uses often enough."""
        random, states = np.random.default_rng(0), defaultdict(list)
        for turn in range(_PASSAGES):
            words = books[turn % len(books)].words
            start = random.integers(max(len(words.keys) - _PASSAGE_WORDS, 1))
            passage = slice(start, start + _PASSAGE_WORDS)
            spelt = [words.spellings[key] for key in words.keys[passage]]
            cased = zip(spelt, words.cases[passage], strict=True)
            written = [word if case == LOWER else word.capitalize() for word, case in cased]
            tokens = self._tokenizer.encode(written, is_pretokenized=True)
            read = self._encoder(torch.tensor([tokens.ids])).last_hidden_state[0]
            # Most of each state is the passage's meaning, not the word's.
            for place, state in dict(
                zip(tokens.word_ids, read - read.mean(0), strict=True)
            ).items():
                if place is not None and spelt[place][0].isalpha():
                    states[spelt[place]].append(state)
        often = (word for word, each in states.items() if len(each) >= _FEWEST_IN_CONTEXT)
        return {word: torch.stack(states[word]).mean(dim=0) for word in often}

    @torch.no_grad()
    def _encode(self, words: Sequence[str]) -> Tensor:
        tokens = [self._tokenizer.encode(word).ids for word in words]
        vectors = torch.zeros(len(words), self._encoder.config.hidden_size)
        by_length = sorted(range(len(words)), key=lambda word: len(tokens[word]))
        for _, alike in groupby(by_length, lambda word: len(tokens[word])):
            for batch in torch.split(torch.tensor(list(alike)), _WORDS_A_BATCH):
                given = torch.tensor([tokens[word] for word in batch.tolist()])
                vectors[batch] = self._encoder(given).last_hidden_state.mean(dim=1)
        return _unit(vectors)


def _unit(vectors: Tensor) -> Tensor:
    return functional.normalize(vectors - vectors.mean(dim=0), dim=1)


def _likeness(own: Tensor, english: Tensor) -> Tensor:
    """Cosines, less a part of each English word's usual one, or a few would gloss everything."""
    likeness = own @ english.T
    return likeness - likeness.topk(min(_NEIGHBOURS, len(own)), dim=0).values.mean(dim=0) / 2
