"""Where people are named, according to a Hugging Face NER model."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tokenizers import Tokenizer

from unshuffle.models.kim2022.aliases import SHORT_TITLES, TITLES, merge_aliases
from unshuffle.models.kim2022.batches import Network, pack
from unshuffle.text.languages import any_of

_CAPITALISED = r"[A-ZÀ-Þ][A-Za-zÀ-ÿ]*[a-zß-ÿ]\b"
_WORD = re.compile(rf"\b{_CAPITALISED}")
_INSIDE_SENTENCE = re.compile(rf"(?:[a-z,;]|\b{any_of(SHORT_TITLES)}\.) (?=({_CAPITALISED}))")
_LOWER_CASE = re.compile(r"\b[a-zß-ÿ]+")
_TITLE = re.compile(rf"\b(?:{any_of(SHORT_TITLES)}\.|{any_of(TITLES)}) $")
_LONGEST_TITLE = max(map(len, TITLES)) + 1
_EXCERPTS_A_BATCH = 64


class Mention(NamedTuple):
    chapter: int
    start: int
    end: int
    person: str


Finder = Callable[[Sequence[str]], list[Mention]]  # in order, chapter by chapter


@dataclass(frozen=True)
class NerFinder:
    """To tag every sentence would take minutes a book. So the model tags some excerpts for each
    capitalised word, and its majority holds for all uses of that word."""

    tokenizer: Tokenizer
    network: Network
    person_labels: Sequence[int]
    words: int  # the commonest so many are judged
    passages: int  # excerpts for each word; stored folders use this name
    reach: int  # letters on each side of it

    def __call__(self, chapters: Sequence[str]) -> list[Mention]:
        uses = _proper_words(chapters)
        commonest = sorted(uses, key=lambda word: (-len(uses[word]), word))[: self.words]
        samples = [
            uses[word][(2 * n + 1) * len(uses[word]) // (2 * count)]
            for word in commonest
            for count in [min(self.passages, len(uses[word]))]
            for n in range(count)
        ]
        votes: Counter[str] = Counter()
        for use, is_person in zip(samples, self._tags(chapters, samples), strict=True):
            votes[use.person] += 1 if is_person else -1
        return _people(chapters, uses, {word for word, vote in votes.items() if vote >= 0})

    def _tags(self, chapters: Sequence[str], uses: Sequence[Mention]) -> Iterator[bool]:
        for start in range(0, len(uses), _EXCERPTS_A_BATCH):
            excerpts, places = [], []
            for use in uses[start : start + _EXCERPTS_A_BATCH]:
                text = chapters[use.chapter]
                left = text.rfind(" ", 0, max(0, use.start - self.reach)) + 1
                right = text.find(" ", use.end + self.reach)
                left = max(left, use.start - 2 * self.reach)
                excerpts.append(text[left : right if right > 0 else None][: 6 * self.reach])
                places.append(use.start - left)
            encodings = self.tokenizer.encode_batch(excerpts)
            labels = self.network(pack(encodings))[0].argmax(axis=2)
            for encoding, place, own in zip(encodings, places, labels, strict=True):
                token = encoding.char_to_token(place)
                yield token is not None and own[token] in self.person_labels


def every_name(chapters: Sequence[str]) -> list[Mention]:
    """A finder that needs no model, and takes places and the like for people too."""
    uses = _proper_words(chapters)
    return _people(chapters, uses, uses)


def _people(
    chapters: Sequence[str], uses: dict[str, list[Mention]], personal: Container[str]
) -> list[Mention]:
    """Each run of proper words that holds a `personal` one names a person."""
    every = sorted(use for own in uses.values() for use in own)
    names = [
        with_title(chapters, run[0].chapter, run[0].start, run[-1].end)
        for run in _runs(chapters, every)
        if any(use.person in personal for use in run)
    ]
    return by_person(names)


def by_person(names: Sequence[Mention]) -> list[Mention]:
    """From mentions that hold a name as it is written, to ones that hold whom it means."""
    meant = merge_aliases(Counter(name.person for name in names))
    return [name._replace(person=meant[name.person]) for name in names]


def _proper_words(chapters: Sequence[str]) -> dict[str, list[Mention]]:
    """The uses of each word that has a capital even inside sentences."""
    whole = "\n".join(chapters)
    capitals, lower = Counter(_INSIDE_SENTENCE.findall(whole)), Counter(_LOWER_CASE.findall(whole))
    proper = {word for word, n in capitals.items() if 2 * n > lower[word.lower()]} - TITLES
    uses = defaultdict(list)
    for chapter, text in enumerate(chapters):
        for found in _WORD.finditer(text):
            if found[0] in proper:
                uses[found[0]].append(Mention(chapter, *found.span(), found[0]))
    return uses


def _runs(chapters: Sequence[str], uses: Sequence[Mention]) -> list[list[Mention]]:
    runs: list[list[Mention]] = []
    for use in uses:
        last = runs[-1][-1] if runs else None
        touches = last and (last.chapter, last.end + 1) == (use.chapter, use.start)
        if touches and chapters[use.chapter][use.start - 1] == " ":
            runs[-1].append(use)
        else:
            runs.append([use])
    return runs


def with_title(chapters: Sequence[str], chapter: int, start: int, end: int) -> Mention:
    if title := _TITLE.search(chapters[chapter], max(0, start - _LONGEST_TITLE), start):
        start = title.start()
    return Mention(chapter, start, end, chapters[chapter][start:end])
