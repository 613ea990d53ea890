"""Books to add to a novel set that is already there, and is left as it is."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from unshuffle.core.errors import UnshuffleError
from unshuffle.evaluate.rows import pieces_of, read_rows
from unshuffle.formats.files import load_file
from unshuffle.research.corpora.building.outcomes import DUPLICATE, Dropped, Kept, Outcome, checksum
from unshuffle.research.corpora.building.plan import Batch, Place, Plan
from unshuffle.research.corpora.gutenberg.catalogue import Entry, read_catalogue
from unshuffle.research.corpora.gutenberg.collection import Folder
from unshuffle.research.corpora.gutenberg.eltec import (
    HELD_OUT,
    MarkedNovel,
    judge_marked,
    marked_novels,
)
from unshuffle.research.corpora.gutenberg.flaws import MISCUT, STORIES, flaw_of
from unshuffle.research.corpora.gutenberg.heap import identify
from unshuffle.research.corpora.gutenberg.novel import Book, fingerprints, judge
from unshuffle.research.corpora.gutenberg.plan import REASONS

_REASONS = {
    "part": "short, or a part of a work",
    "too_long": "very long, and not fiction",
    "enough": "by an author who has enough",
    "copyrighted": "under copyright",
    HELD_OUT: "from ELTeC, and not by a training author",
    **{why: REASONS[why] for why in list(REASONS)[list(REASONS).index("no_file") + 1 :]},
    MISCUT: "cut wrongly",
    STORIES: "collections of stories",
}
_FEWEST_BYTES = 100_000
_MOST_BYTES_OF_FACT = 1_000_000
_LEAST_COVERED = 0.7  # of the file, which also has a preface, contents and a licence
_VOLUME = re.compile(r"\b(?:vol|volume|v)\b\.? ?(?:\d+|[IVX]+)\b", re.I)
_PART = re.compile(r"\b(?:part|vol|volume|v|book|chapters)\b\.? ?(?:\d+|[IVX]+)\b", re.I)
_COPYRIGHTED = re.compile(rb"copyrighted\W+project\s+gutenberg", re.I)
_NOTICE_BYTES = 5000
_MOST_BY_AN_AUTHOR = {"train": 40, "validation": 20, "test": 20}
_COPIED_SHARE = 0.15  # of a book's phrases; less may be quotation

Record = Book | MarkedNovel


def plan_more_novels(copies: Path, catalogue: Path, data: Path) -> Plan[Record]:
    folder, listed = Path(Folder(copies).name).resolve(), load_file(catalogue)
    earlier = [p for p in sorted((data / "novels").glob("*.jsonl*")) if "dropped" not in p.name]
    if not earlier:
        raise UnshuffleError(
            f"{data / 'novels'} has no novels to add to. Run `unshuffle corpus gutenberg` first."
        )
    known: set[int] = set()  # filled as reading begins, so that a wrong output is refused at once

    def read(place: Place, _: Path) -> Iterator[Batch[Record]]:
        numbers = set()
        for row in (row for path in earlier for row in read_rows(path)):
            numbers.add(row.get("id"))
            known.update(fingerprints(pieces_of(row, "chapters")))
        entries = [x for x in read_catalogue(listed, true_stories=True) if isinstance(x, Entry)]
        found = [pair for pair in identify(folder, entries) if pair[0].id not in numbers]
        found.sort(key=lambda pair: _precedence(pair[0], pair[1].relative_to(folder)))
        return _batches(found, list(marked_novels(folder)), place.get("books", 0))

    identity = f"{folder} {hashlib.sha256(listed.data).hexdigest()}"
    inputs = [folder, catalogue]
    return Plan("more-novels", read, partial(_judge, known), _REASONS, {}, identity, inputs, False)


def _precedence(entry: Entry, path: Path) -> tuple[bool, bool, bool, tuple[str, ...], int]:
    """Of two copies, or of one author's books, the earlier stays.

    So no training book displaces a held-out one, no volume a whole work, and nothing in a folder
    that is added under a later name displaces its like in an earlier one.
    """
    kind, top_folder = _kind(entry), path.parent.parts[:1]
    is_training = entry.split == "train"
    return is_training, kind != "novel", kind == "volume", top_folder, checksum(str(entry.id))


def _kind(entry: Entry) -> str:
    if not entry.is_fiction:
        return "non-fiction"
    return "volume" if _VOLUME.search(entry.title) else "novel"


def _batches(
    found: Sequence[tuple[Entry, Path]], marked: Sequence[MarkedNovel], done: int
) -> Iterator[Batch[Record]]:
    tried: Counter[str] = Counter()
    for count, (entry, path) in enumerate(found, 1):
        reason = _reason_to_skip(entry, path.stat().st_size, tried[entry.author])
        tried[entry.author] += not reason
        if count > done:
            record = Dropped(str(entry.id), reason) if reason else Book(entry, load_file(path))
            yield Batch([record], {"books": count})
    for count, novel in enumerate(marked, len(found) + 1):
        if count > done:
            yield Batch([novel], {"books": count})


def _reason_to_skip(entry: Entry, size: int, tried: int) -> str | None:
    if entry.is_collection:
        return STORIES
    may_be_volume = entry.split == "train" and entry.is_fiction
    title = _VOLUME.sub("", entry.title) if may_be_volume else entry.title
    if size < _FEWEST_BYTES or _PART.search(title):
        return "part"
    if not entry.is_fiction and size > _MOST_BYTES_OF_FACT:
        return "too_long"
    return "enough" if tried == _MOST_BY_AN_AUTHOR[entry.split] else None


def _judge(known: set[int], record: Record) -> Outcome:
    if isinstance(record, Book):
        # Their terms vary, and some forbid commercial use.
        if record.entry.split == "train" and _COPYRIGHTED.search(record.file.data[:_NOTICE_BYTES]):
            return Dropped(str(record.entry.id), "copyrighted")
        outcome = judge(record, keep_all=True)
        kind, least = _kind(record.entry), _LEAST_COVERED * len(record.file.data)
    else:
        outcome, kind, least = judge_marked(record), "novel", 0
    if not isinstance(outcome, Kept):
        return outcome
    if len(outcome.fingerprints & known) > _COPIED_SHARE * len(outcome.fingerprints):
        return Dropped(outcome.name, DUPLICATE, "of a book in novels")
    chapters = outcome.row["chapters"]
    if sum(map(len, chapters)) < least:
        return Dropped(outcome.name, MISCUT)
    if flaw := flaw_of(chapters, for_training=outcome.split == "train"):
        return Dropped(outcome.name, flaw)
    return replace(outcome, row={"kind": kind, **outcome.row})
