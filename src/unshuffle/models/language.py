"""Noticing text in a language that the model does not know."""

from collections import Counter
from collections.abc import Sequence

from unshuffle.models.book.words import read_words
from unshuffle.models.cleaning import clean
from unshuffle.models.model import Language, LoadedModel
from unshuffle.text.languages.guessing import guess_language

NOT_ENGLISH = (
    "The text does not look like English. This model knows only English, "
    "so the order may be little better than chance."
)
OTHER_LANGUAGE = (
    "The text does not look like the language that this model was trained on, "
    "so the order may be little better than chance."
)
UNKNOWN_LANGUAGE = (
    "The text does not look like English, nor like another language that the model has learnt, "
    "so the order rests on numbers, layout and shared words, and may be poor."
)
LANGUAGE_WARNINGS = (NOT_ENGLISH, OTHER_LANGUAGE, UNKNOWN_LANGUAGE)

_MOST_PIECES = 40
_MOST_CHARACTERS = 600  # of each
_LONG_ENOUGH = 40  # words, for the want of known ones to mean anything
_TELLING_WORDS = 40
_MOST_TEXTS = 100
_LEAST_LIKENESS = 0.55  # related languages have about 0.4, and other texts in the same about 0.9


def language_notes(texts: Sequence[str], model: LoadedModel, code: str) -> list[str]:
    """A warning, unless the model can judge these cleaned texts, whose language is `code`."""
    if model.languages:
        return [] if code in model.languages else [UNKNOWN_LANGUAGE]
    if model.language is None or knows(model.language, texts, code):
        return []
    return [OTHER_LANGUAGE if model.language else NOT_ENGLISH]


def knows(known: Language, texts: Sequence[str], code: str) -> bool:
    """Whether these cleaned texts pass for the one language that a model has learnt."""
    if not known:
        return code == "en"
    sample = [text[:_MOST_CHARACTERS] for text in texts[:_MOST_PIECES]]
    counts = _word_counts(sample)
    expected = counts.total() * sum(known.values())
    is_other = sum(counts[word] for word in known) < _LEAST_LIKENESS * expected
    return not is_other or counts.total() < _LONG_ENOUGH


def language_of(texts: Sequence[Sequence[str]]) -> Language:
    """What a model learns from these texts, each given as its pieces."""
    samples = language_samples(texts)
    foreign = [sample for sample in samples if guess_language(sample) != "en"]
    if 2 * len(foreign) <= len(samples):
        return {}
    counts = sum(map(_word_counts, foreign), Counter[str]())
    return {word: round(n / counts.total(), 5) for word, n in counts.most_common(_TELLING_WORDS)}


def language_samples(texts: Sequence[Sequence[str]]) -> list[list[str]]:
    """As much of them, cleaned, as it takes to tell their language."""
    return [
        [clean(piece[:_MOST_CHARACTERS]) for piece in pieces[:_MOST_PIECES]]
        for pieces in texts[:: len(texts) // _MOST_TEXTS + 1]
    ]


def _word_counts(sample: Sequence[str]) -> Counter[str]:
    words = read_words(sample)
    spellings = (words.spellings[key] for key in words.keys.tolist())
    return Counter(spelling for spelling in spellings if spelling[0].isalpha())
