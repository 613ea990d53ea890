"""Scripts that run from right to left, or put no spaces between words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

KANA_AND_HAN = "\u3040-\u30ff\u3400-\u9fff"
_WIDE = f"\u3001-\u303f{KANA_AND_HAN}\uf900-\ufaff\uff01-\uff9f"  # with their marks
_NARROW = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Myanmar and Khmer
UNSPACED = _WIDE + _NARROW
# The words that a character is worth, so that a page of 300 holds 500 of Han.
_WORTH = {"wide": 0.6, "narrow": 0.2, "word": 1.0}
_PART = rf"(?P<wide>[{_WIDE}])|(?P<narrow>[{_NARROW}])|(?P<word>[^\s{UNSPACED}]+)"


def join_words(words: Iterable[str]) -> str:
    """With a space between them, except where their script has none."""
    text = " ".join(words)
    return text if text.isascii() else re.sub(f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])", "", text)


def direction(text: str) -> str:
    """As HTML names it. By most of the letters, since it may open with a name in another script."""
    ways = Counter(map(unicodedata.bidirectional, text[:1000]))
    return "rtl" if ways["R"] + ways["AL"] > ways["L"] else "ltr"


def is_unspaced(text: str) -> bool:
    """Whether its stretches between spaces are too long to be words, and in such a script."""
    return len(text) > 10 * (text.count(" ") + 1) and bool(re.search(f"[{UNSPACED}]", text))


def count_words(text: str) -> int:
    if is_unspaced(text):
        return round(sum(worth for _, worth in word_parts(text)))
    return len(text.split())


def word_parts(text: str) -> Iterator[tuple[re.Match[str], float]]:
    """Each word, or each character where there are no spaces, and how many words it is worth."""
    return ((part, _WORTH[str(part.lastgroup)]) for part in re.finditer(_PART, text))
