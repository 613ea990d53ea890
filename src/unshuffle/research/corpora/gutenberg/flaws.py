"""Signs that a book's chapters were cut wrongly, or do not tell one story."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

MISCUT, STORIES = "miscut", "stories"

_LEAST_COVERED = 0.7  # of the file, which also has a preface, contents and a licence
_LONGEST = 6  # times the usual chapter; a longer one has swallowed others
_SHORTEST_USUAL = 2000  # characters
_NAME = re.compile(r" (?<=[a-z,] )([A-Z][a-z]{2,})\b(?!\.)")  # inside a sentence, and no "Mrs."
_TITLES = {"Miss", "Sir", "Lady", "Lord", "Captain", "Madame", "Monsieur", "Uncle", "Aunt", "King"}


def flaw_of(chapters: Sequence[str], file_size: int) -> str | None:
    sizes = [len(chapter) for chapter in chapters]
    if sum(sizes) < _LEAST_COVERED * file_size:
        return MISCUT
    if not _SHORTEST_USUAL <= median(sizes) >= max(sizes) / _LONGEST:
        return MISCUT
    return None if _shares_a_cast(chapters) else STORIES


def _shares_a_cast(chapters: Sequence[str]) -> bool:
    """Whether most chapters' leading name is met in another chapter too."""
    casts = [Counter(n for n in _NAME.findall(text) if n not in _TITLES) for text in chapters]
    holders = Counter(name for cast in casts for name in cast)
    leads = [cast.most_common(1)[0][0] for cast in casts if cast]
    return 2 * sum(holders[lead] > 1 for lead in leads) >= len(leads)
