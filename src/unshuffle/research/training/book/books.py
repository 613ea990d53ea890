"""The training books, cut into words once and kept on disk."""

import json
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file
from tqdm import tqdm

from unshuffle.core.errors import UnshuffleError
from unshuffle.core.staging import staged
from unshuffle.evaluate.rows import pieces_of, read_split
from unshuffle.models.book.settings import BookSettings
from unshuffle.models.book.words import Lexicon, Words, read_words
from unshuffle.models.cleaning import clean
from unshuffle.models.folder import read_settings
from unshuffle.models.language import language_of
from unshuffle.models.loading import SHIPPED
from unshuffle.models.model import Language
from unshuffle.research.corpora.gutenberg.flaws import flaw_of
from unshuffle.research.training.book.modern import modern_stretches
from unshuffle.research.training.distributed import leader_only
from unshuffle.research.training.run import Run
from unshuffle.text.sentences import split_sentences

FOLDS = 4
_KNOWN_WORDS = 16_000
FEWEST_TOKENS = 600
_MOST_SHORT_PIECES = 100
_LANGUAGE_SAMPLE = 30  # novels


@dataclass(frozen=True)
class Book:
    author: str
    words: Words

    @property
    def fold(self) -> int:
        """What learns from words is fitted without each fold, and also with all.

        The whole-book network then trains on verdicts about unseen authors, as it will meet in
        use. On verdicts about books that a reader has seen, it learns to trust them far too much.
        """
        return zlib.adler32(self.author.encode()) % FOLDS


@dataclass(frozen=True)
class TrainingBooks:
    """The other sets are optional, so that a folder of novels is enough to train on."""

    run: Run

    def novels(self) -> list[Book]:
        books = read_books(self._novels(), self.run.checkpoint("novel-words"))
        usable = [b for b in books if len(b.words) > 1 and len(b.words.keys) >= FEWEST_TOKENS]
        if not usable:
            raise UnshuffleError(
                f"{self.run.data / 'novels'} has no training novel of two or more chapters and "
                f"{FEWEST_TOKENS} words. Add some, as docs/data.md describes."
            )
        return usable

    def language(self) -> Language:
        return language_of([chapters for _, chapters in islice(self._novels(), _LANGUAGE_SAMPLE)])

    def articles(self) -> list[Book]:
        books = read_books(self._articles(), self.run.checkpoint("article-words"))
        return [book for book in books if len(book.words.keys) >= FEWEST_TOKENS]

    def modern(self) -> list[Book]:
        if not (self.run.data / "varied").exists():
            return []
        stretches = modern_stretches(self.run.data, self.run.seed)
        return read_books(stretches, self.run.checkpoint("modern-words"))

    def short_pieces(self) -> list[Book]:
        books = read_books(self._short_pieces(), self.run.checkpoint("short-piece-words"))
        return [book for book in books if len(book.words) > 1]

    def _novels(self) -> Iterator[tuple[str, list[str]]]:
        more = self.run.data / "more-novels"
        for folder in [self.run.data / "novels", *[more] * more.exists()]:
            for row in read_split(folder, "train"):
                chapters = pieces_of(row, "chapters")
                is_gutenbergs = "paper_filter" in row  # and so cut by a program, at times wrongly
                if not (is_gutenbergs and flaw_of(chapters)):
                    yield str(row.get("author")), chapters

    def _articles(self) -> Iterator[tuple[str, list[str]]]:
        if (self.run.data / "articles").exists():
            for row in read_split(self.run.data / "articles", "train"):
                yield "", pieces_of(row, "paragraphs")

    def _short_pieces(self) -> Iterator[tuple[str, list[str]]]:
        """Each article and two chapters of each novel as paragraphs; a third as sentences too."""
        chapters = (
            (author, chapter.split("\n\n"))
            for author, book in self._novels()
            for chapter in book[:: len(book) // 2 + 1]
        )
        for number, (author, paragraphs) in enumerate(chain(self._articles(), chapters)):
            yield author, paragraphs[:_MOST_SHORT_PIECES]
            if number % 3 == 0:
                yield author, split_sentences("\n\n".join(paragraphs))[:_MOST_SHORT_PIECES]


def read_books(texts: Iterable[tuple[str, Sequence[str]]], path: Path) -> list[Book]:
    """Read (author, pieces) pairs, unless an earlier run left them at `path`."""

    @leader_only
    def write() -> None:
        arrays, labels = {}, []
        for number, (author, pieces) in enumerate(tqdm(texts, f"reading {path.stem}")):
            words = read_words([text for text in map(clean, pieces) if text])
            labels.append(author)
            arrays[f"{number}.spellings"] = np.frombuffer(
                " ".join(words.spellings).encode(), dtype=np.uint8
            )
            for field in ("keys", "cases", "bounds"):
                arrays[f"{number}.{field}"] = getattr(words, field)
        with staged(path) as new:
            save_file(arrays, new, {"authors": json.dumps(labels)})

    if not path.exists():
        write()
    books = []
    with safe_open(path, "numpy") as stored:
        for number, author in enumerate(json.loads(stored.metadata()["authors"])):
            spellings, keys, cases, bounds = (
                stored.get_tensor(f"{number}.{field}")
                for field in ("spellings", "keys", "cases", "bounds")
            )
            words = Words(spellings.tobytes().decode().split(" "), keys, cases, bounds)
            books.append(Book(author, words))
    return books


def choose_lexicon(books: Sequence[Book], like: Path = SHIPPED / "book") -> Lexicon:
    """The words that the most books use often, so no single book's cast gets in.

    The settings are those of the model in the folder `like`.
    """
    return Lexicon(most_used(books)[:_KNOWN_WORDS], read_settings(like, BookSettings))


def most_used(books: Sequence[Book]) -> list[str]:
    use: Counter[str] = Counter()
    for book in books:
        weights = np.log1p(np.bincount(book.words.keys))
        use.update(dict(zip(book.words.spellings, weights.tolist(), strict=True)))
    return sorted(use, key=lambda word: (-use[word], word))
