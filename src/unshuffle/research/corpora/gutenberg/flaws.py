"""Signs that a book's chapters were cut wrongly, or do not tell one story."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

MISCUT, STORIES = "miscut", "stories"

_LONGEST = 6  # times the usual chapter; a longer one has swallowed others
_SHORTEST_USUAL = 2000  # characters
_LEAST_CARRIED = 0.45  # nine novels in ten have over 0.7
_NAME = re.compile(r" (?<=[a-z,] )([A-Z][a-z]{2,})\b(?!\.)")  # inside a sentence, and no "Mrs."
_TITLES = {"Miss", "Sir", "Lady", "Lord", "Captain", "Madame", "Monsieur", "Uncle", "Aunt", "King"}


def flaw_of(chapters: Sequence[str], *, for_training: bool = True) -> str | None:
    """`MISCUT`, `STORIES` or none, for a book in English.

    Training also does without stories that share only a hero or a frame. Held-out books are not
    put to that test, since it would pick them by the very names that a model orders by.
    """
    sizes = [len(chapter) for chapter in chapters]
    if not sizes or not _SHORTEST_USUAL <= median(sizes) >= max(sizes) / _LONGEST:
        return MISCUT
    casts = [Counter(n for n in _NAME.findall(text) if n not in _TITLES) for text in chapters]
    if not (casts := [cast for cast in casts if cast]):
        return None
    if not _leads_return(casts) or (for_training and _carried(casts) < _LEAST_CARRIED):
        return STORIES
    return None


def _leads_return(casts: Sequence[Counter[str]]) -> bool:
    """Whether most chapters' leading name is met in another chapter too."""
    holders = Counter(name for cast in casts for name in cast)
    return 2 * sum(holders[cast.most_common(1)[0][0]] > 1 for cast in casts) >= len(casts)


def _carried(casts: Sequence[Counter[str]]) -> float:
    """The share of the usual chapter's mentions that the rest of the book matches one for one."""
    whole: Counter[str] = Counter()
    for cast in casts:
        whole.update(cast)
    return median(
        sum(min(count, whole[name] - count) for name, count in cast.items()) / cast.total()
        for cast in casts
    )
