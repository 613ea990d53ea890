"""Another language's words, made to behave as English ones do.

The whole-book model expects spaces between words, one form of a name, and capitals on names alone.
"""

import re
from collections.abc import Container, Sequence

import numpy as np
from numpy.typing import NDArray

from unshuffle.models.book.words import CAPITALISED, LOWER, Ints, Words

Flags = NDArray[np.bool_]

_SCRIPTS = [
    re.compile(f"[{each}]") for each in ("\u3400-\u9fff々", "\u30a1-\u30fc", "\u3041-\u309f")
]
_HIRAGANA = len(_SCRIPTS)  # which spells endings and particles, and hardly ever a name
_JOINING_ROUNDS = 2  # so a word has up to four characters
_LEAST_COHESION, _FEWEST_USES = 0.15, 3
_ZIPF = 0.1  # a word's share of a text, times its rank
_NAME_EXCESS = 8  # times the uses that its rank predicts
_VOWELS = "aeiouyąęóáéíöőúüűаеёиоуыэюяйьъ"
_SHORTEST_STEM = 3
_QUOTES = {"「": "“", "」": '"'}


def with_english_quotes(words: Words) -> Words:
    """A mark after a colon opens a speech, whatever spaces stand around it."""
    spellings = [_QUOTES.get(spelling, spelling) for spelling in words.spellings]
    keys = words.keys.copy()
    opens = (keys == words.key_of('"')) & (np.roll(keys, 1) == words.key_of(":"))
    keys[opens & ~words.is_first()] = len(spellings)
    return _respelt([*spellings, "“"], keys, words.cases, words.bounds)


def with_characters_joined(words: Words, known: Container[str]) -> tuple[Words, Ints]:
    """Chinese and Japanese in words: those that are known, and those that this text keeps using.

    Also gives the token of `words` at which each new token starts.
    """
    origins = np.arange(len(words.keys), dtype=np.int32)
    for _ in range(_JOINING_ROUNDS):
        scripts = _scripts(words.spellings)[words.keys]
        fits = (scripts[:-1] > 0) & (scripts[:-1] == scripts[1:]) & ~words.is_first()[1:]
        if not fits.any():
            break
        size, places = len(words.spellings), np.flatnonzero(fits)
        codes = words.keys[places].astype(np.int64) * size + words.keys[places + 1]
        pairs, which, uses = np.unique(codes, return_inverse=True, return_counts=True)
        left, right = np.divmod(pairs, size)
        spelt = words.spellings
        joined = [spelt[a] + spelt[b] for a, b in zip(left.tolist(), right.tolist(), strict=True)]
        alone = np.bincount(words.keys, minlength=size)
        cohesion = uses / np.sqrt(alone[left] * alone[right].astype(float))
        is_word = np.array([word in known for word in joined])
        is_word |= (cohesion >= _LEAST_COHESION) & (uses >= _FEWEST_USES)
        # Of two pairs that overlap, the one that holds together better wins.
        strength = np.zeros(len(words.keys) + 1)
        strength[places + 1] = (cohesion * is_word)[which]
        wins = (strength[places + 1] > strength[places]) & (
            strength[places + 1] >= strength[places + 2]
        )
        keys, kept = words.keys.copy(), np.ones(len(words.keys), dtype=bool)
        keys[places[wins]], kept[places[wins] + 1] = size + which[wins], False
        bounds = np.concatenate([[0], kept.cumsum()])[words.bounds].astype(np.int32)
        words = _respelt([*spelt, *joined], keys[kept], words.cases[kept], bounds)
        origins = origins[kept]
    return words, origins


def with_forms_merged(words: Words, letters: int, is_common: Flags, name_share: float) -> Words:
    """Uncommon words that start with the same `letters` all take their most used form."""
    uses, is_capital = _uses(words), words.is_mostly_capital(name_share).tolist()
    forms, spellings = dict[tuple[str, bool], str](), list(words.spellings)
    for key in np.argsort(-uses, kind="stable").tolist():
        word = spellings[key]
        if not is_common[key] and word.isalpha():
            stem = max(word[:letters].rstrip(_VOWELS), word[:_SHORTEST_STEM], key=len)
            spellings[key] = forms.setdefault((stem, is_capital[key]), word)
    return _respelt(spellings, words.keys, words.cases, words.bounds)


def with_names_told_by_use(words: Words, ranks: Ints, name_share: float) -> Words:
    """For German, whose nouns all have capitals, and for scripts that have none.

    A name is then a word that this text uses far more than the language does.
    """
    uses, scripts = _uses(words), _scripts(words.spellings)
    is_long = np.array([len(spelling) > 1 for spelling in words.spellings], dtype=bool)
    is_caseless = is_long & (scripts > 0) & (scripts != _HIRAGANA)
    may_be = words.is_mostly_capital(name_share) | is_caseless
    is_name = (uses >= _FEWEST_USES) & (uses > _NAME_EXCESS * _ZIPF * len(words.keys) / ranks)
    told = np.where(is_name, CAPITALISED, LOWER).astype(np.int8)
    cases = np.where(may_be[words.keys], told[words.keys], words.cases)
    return Words(words.spellings, words.keys, cases, words.bounds)


def ranks_by_use(words: Words, name_share: float) -> NDArray[np.float64]:
    """For a language with no lexicon. Names, and words too seldom used to tell, get infinity."""
    spare = _uses(words) - _FEWEST_USES
    told = (spare > 0) & ~words.is_mostly_capital(name_share)
    return np.where(told, _ZIPF * len(words.keys) / spare.clip(1), np.inf)


def _uses(words: Words) -> NDArray[np.intp]:
    return np.bincount(words.keys, minlength=len(words.spellings))


def _scripts(spellings: Sequence[str]) -> Ints:
    """From 1 for those of `_SCRIPTS`, and 0 for any other."""
    found = (
        next((n for n, script in enumerate(_SCRIPTS, 1) if script.match(s)), 0)
        if s > "\u3000"
        else 0
        for s in spellings
    )
    return np.fromiter(found, dtype=np.int32, count=len(spellings))


def _respelt(spellings: Sequence[str], keys: Ints, cases: NDArray[np.int8], bounds: Ints) -> Words:
    """From spellings that may be repeated, unused and out of order."""
    used = np.flatnonzero(np.bincount(keys, minlength=len(spellings))).tolist()
    distinct = sorted({spellings[key] for key in used})
    numbers = {spelling: number for number, spelling in enumerate(distinct)}
    renumbered = np.zeros(len(spellings), dtype=np.int32)
    renumbered[used] = [numbers[spellings[key]] for key in used]
    return Words(distinct, renumbered[keys], cases, bounds)
