"""Gutenberg's texts as people gather them: in any folders, under any names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from unshuffle.research.corpora.gutenberg.catalogue import Entry

_HEADER_BYTES = 3000
_NUMBER = re.compile(rb"\[e-?(?:book|text) #(\d+)\]", re.I)
_TEXT = re.compile(r"\.txt(?:\.utf-?8)?$")
_AUTHOR_THEN_TITLE = "___"  # in the file names of Lahiri's collection, whose headers are cut off


def identify(folder: Path, entries: Iterable[Entry]) -> Iterator[tuple[Entry, Path]]:
    """Each book once. A file that cannot be tied to one author in the catalogue is passed over."""
    by_number, by_title = {}, defaultdict(list)
    for entry in entries:
        by_number[entry.id] = entry
        by_title[_words(entry.title)[:2]].append(entry)

    seen = set()
    for path in sorted(folder.rglob("*.txt*")):
        if not (path.is_file() and _TEXT.search(path.name)):
            continue
        with path.open("rb") as file:
            number = _NUMBER.search(file.read(_HEADER_BYTES))
        author, _, title = path.stem.rpartition(_AUTHOR_THEN_TITLE)
        if number:
            found = by_number.get(int(number[1]))
        else:
            found = _named(by_title[_words(title)[:2]], _words(author), _words(title))
        if found and found.id not in seen:
            seen.add(found.id)
            yield found, path


def _named(entries: list[Entry], author: tuple[str, ...], title: tuple[str, ...]) -> Entry | None:
    fitting = [
        entry
        for entry in entries
        if _words(entry.title)[: len(title)] == title
        and len(set(author) & set(_words(entry.author))) >= min(2, len(_words(entry.author)))
    ]
    if len({entry.author for entry in fitting}) != 1:
        return None
    return min(fitting, key=lambda entry: (len(entry.title), entry.id))


def _words(text: str) -> tuple[str, ...]:
    plain = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
    return tuple(re.findall(r"[a-z0-9]+", plain))
