"""A lexicon for the language of a user's texts."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files

from unshuffle.core.errors import UnshuffleError
from unshuffle.models.book.glosses import Glossary, GlossedLexicon
from unshuffle.models.book.model import read_lexicon
from unshuffle.models.book.words import Lexicon, read_words
from unshuffle.models.cleaning import clean
from unshuffle.research.training.book.books import Book, choose_lexicon
from unshuffle.research.training.languages.glossing import Glosser
from unshuffle.research.training.languages.vocabulary import choose_subwords, choose_words
from unshuffle.research.training.own.parent import Parent

SLIGHT_WEIGHTS = (0.75, 0.55)  # the `unseen_weights` once the break reader has read a few books

_SUBWORDS = 6000
_ENGLISH_SAMPLE = "cli/demo_story.txt"  # enough to show how the commonest words are used


def open_glosser(encoder: str, parent: Parent) -> Glosser:
    if "en" not in parent.manifest("book").languages:
        raise UnshuffleError(
            "--encoder teaches a language to the multilingual model, and --from names another. "
            "Leave out one of them."
        )
    sample = files("unshuffle").joinpath(_ENGLISH_SAMPLE).read_text(encoding="utf-8")
    english = [Book("", read_words([clean(sample)]))]
    return Glosser(encoder, read_lexicon(parent.book, "en"), english)


def new_lexicon(books: Sequence[Book], parent: Parent, glosser: Glosser | None) -> Lexicon:
    """Of the parent's kind. With no `glosser` only marks have glosses, but words get subwords."""
    like = parent.lexicon
    if not isinstance(like, GlossedLexicon):
        return choose_lexicon(books, parent.book)
    known = choose_words(books)
    glosses = glosser.glosses(known, books) if glosser else like.rows(known).tolist()
    glossary = Glossary(known, glosses, like.glossary.stem_letters, is_slight=True)
    settings = replace(like.settings, unseen_weights=SLIGHT_WEIGHTS)
    return GlossedLexicon(glossary, choose_subwords([books], _SUBWORDS), settings)
