"""Sets of pieces drawn from the training books, in their true order."""

from itertools import pairwise

import numpy as np

from unshuffle.models.book.words import LOWER, Words

_OPENS_A_WORD = ("“", "‘", "(")
_JOINS_WORDS = ("-", "--", *_OPENS_A_WORD)
_FEWEST_CHAPTERS = 4
_FEWEST_ON_A_PAGE = 10  # tokens
SHORT_STACK = 10  # pages at most
# The shares of short and of long stacks, by whether they open and whether they close at a pause.
# With more whole texts, an excerpt is cut open at any chapter's end, and long ones have many.
_ENDS = {
    (True, True): (0.4, 0.12),
    (True, False): (0.1, 0.1),
    (False, True): (0.1, 0.05),
    (False, False): (0.4, 0.73),
}
_TIDY_SHARE, _MOST_TIDY = 0.25, 0.8  # of the stacks, and of the breaks in one
_PRINTED_SHARE = 0.5
_MOST_SCENES, _MOST_SCENES_A_CHAPTER = 48, 4
_SHORTEST_SCENE, _LONGEST_LEAP = 250, 120  # tokens
_LEAPING_SHARE, _RAGGED_SHARE = 0.7, 0.25  # of the sets of scenes


def some_chapters(words: Words, random: np.random.Generator) -> Words:
    """A run of the book's chapters. Its statistics differ enough to make it a new example."""
    if len(words) <= _FEWEST_CHAPTERS:
        return words
    length = int(random.integers(max(_FEWEST_CHAPTERS, len(words) // 3), len(words)))
    # Half the runs keep the true opening or close, which are the scarcest things to learn from.
    spare = len(words) - length
    start = int(random.choice([0, spare, int(random.integers(spare + 1))], p=[0.25, 0.25, 0.5]))
    return words.take(range(start, start + length))


def some_scenes(words: Words, random: np.random.Generator) -> Words:
    """A run of chapters, each cut into as many as four parts.

    A real scene break is a leap, so in most sets a few lines are lost at each cut. In some the
    cuts fall inside sentences, as in the runs of pages that are read as chapters.
    """
    parts = int(random.integers(2, _MOST_SCENES_A_CHAPTER + 1))
    count = min(len(words), int(random.integers(_MOST_SCENES // 3, _MOST_SCENES + 1)) // parts)
    spare = len(words) - count
    first = int(random.choice([0, spare, int(random.integers(spare + 1))], p=[0.35, 0.25, 0.4]))
    leap = _LONGEST_LEAP * (random.random() < _LEAPING_SHARE)
    is_ragged = random.random() < _RAGGED_SHARE

    def cut_near(place: int) -> int:
        if is_ragged:
            return _back_to_space(words, place, reach=10)
        return _next_sentence(words, place, place + _SHORTEST_SCENE // 4)

    spans = []
    for start, end in pairwise(words.bounds[first : first + count + 1].tolist()):
        for place in sorted(random.integers(start, end, random.integers(parts - 2, parts + 1))):
            if start + _SHORTEST_SCENE < place < end - 2 * _SHORTEST_SCENE:
                spans.append(np.arange(start, cut_near(place)))
                start = cut_near(spans[-1][-1] + 1 + leap) if leap else spans[-1][-1] + 1
        spans.append(np.arange(start, end))
    return words.recut(np.concatenate(spans), np.cumsum([0, *map(len, spans)]).tolist())


def some_run(words: Words, count: int, random: np.random.Generator) -> Words:
    """Up to `count` consecutive pieces, as often as not from the start."""
    start = int(random.integers(max(len(words) - count, 0) + 1) * random.integers(2))
    return words.take(range(start, min(start + count, len(words))))


def some_pages(words: Words, count: int, random: np.random.Generator) -> Words:
    """About `count` consecutive pages, cut where the text had a space.

    A stack is a whole text, or an excerpt whose outer cuts are drawn just as the inner ones are.
    In some each chapter starts a new page, and in some many pages end with a sentence.
    """
    total = len(words.keys)
    size = min(int(np.clip(random.normal(360, 90), 120, 700)), total // 5)
    span = min(count * size, total - size // 2)
    start = int(random.integers(total - span))
    shares = [both[count > SHORT_STACK] for both in _ENDS.values()]
    opens, closes = list(_ENDS)[random.choice(len(_ENDS), p=shares)]
    end = _pause_near(words, start + span, span // 4) if closes else start + span
    start = _pause_near(words, start, span // 4) if opens else _back_to_space(words, start, size)
    has_chapters = total > 3 * size * len(words)
    is_printed = has_chapters and random.random() < _PRINTED_SHARE
    stops = np.append(words.bounds if is_printed else [], end if closes else total).astype(int)
    tidiness = _MOST_TIDY * random.random() * (random.random() < _TIDY_SHARE)

    bounds = [start]
    while bounds[-1] < end:
        stop = int(stops[stops > bounds[-1]].min())
        cut = bounds[-1] + size - int(random.integers(size // 8 + 1))
        if cut > stop - _FEWEST_ON_A_PAGE:
            bounds.append(stop)
        elif random.random() < tidiness:
            bounds.append(_next_sentence(words, cut - size // 8, cut))
        else:
            bounds.append(_back_to_space(words, cut, reach=size // 4))
    return words.recut(np.arange(bounds[0], bounds[-1]), [cut - bounds[0] for cut in bounds])


def _pause_near(words: Words, place: int, reach: int) -> int:
    """The nearest bound of a piece, or if that is out of reach, the next sentence's start."""
    bound = int(words.bounds[np.abs(words.bounds - place).argmin()])
    return bound if abs(bound - place) <= reach else _next_sentence(words, place, place + reach)


def _back_to_space(words: Words, cut: int, reach: int) -> int:
    for place in range(cut, max(cut - reach, 0), -1):
        left, right = (words.spellings[key] for key in words.keys[place - 1 : place + 1])
        if left not in _JOINS_WORDS and (right[0].isalnum() or right in _OPENS_A_WORD):
            return place
    return cut


def _next_sentence(words: Words, start: int, limit: int) -> int:
    """The first token from `start` on that opens a sentence, or `start` if none does in time."""
    for place in range(max(start, 2), min(limit, len(words.keys))):
        stop, word = (words.spellings[key] for key in words.keys[place - 1 : place + 1])
        after_title = words.cases[place - 2] != LOWER
        if stop == "." and not after_title and (words.cases[place] != LOWER or word == "“"):
            return place
    return start
