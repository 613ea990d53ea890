"""The training books, cut into words once and kept on disk."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file
from tqdm import tqdm

from unshuffle.models.book.words import Lexicon, Words, read_words
from unshuffle.models.cleaning import clean

_KNOWN_WORDS = 16_000


@dataclass(frozen=True)
class Book:
    author: str
    words: Words


def shelve(texts: Iterable[tuple[str, Sequence[str]]], path: Path) -> list[Book]:
    """Read (author, pieces) pairs, unless an earlier run left them at `path`."""
    if not path.exists():
        arrays, labels = {}, []
        for number, (author, pieces) in enumerate(tqdm(texts, f"reading {path.stem}")):
            words = read_words([clean(piece) for piece in pieces])
            labels.append(author)
            arrays[f"{number}.spellings"] = np.frombuffer(
                " ".join(words.spellings).encode(), dtype=np.uint8
            )
            for field in ("keys", "cases", "bounds"):
                arrays[f"{number}.{field}"] = getattr(words, field)
        path.parent.mkdir(parents=True, exist_ok=True)
        save_file(arrays, path.with_suffix(".partial"), {"authors": json.dumps(labels)})
        path.with_suffix(".partial").replace(path)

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


def choose_lexicon(books: Sequence[Book]) -> Lexicon:
    """The words that the most books use often, so no single book's cast gets in."""
    use: Counter[str] = Counter()
    for book in books:
        weights = np.log1p(np.bincount(book.words.keys))
        use.update(dict(zip(book.words.spellings, weights.tolist(), strict=True)))
    return Lexicon(sorted(use, key=lambda word: (-use[word], word))[:_KNOWN_WORDS])
