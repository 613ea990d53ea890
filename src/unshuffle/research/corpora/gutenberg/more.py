"""Books to add to a novel set that is already there, and is left as it is."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from unshuffle.core.errors import UnshuffleError
from unshuffle.evaluate.rows import pieces_of, read_rows
from unshuffle.formats.files import load_file
from unshuffle.research.corpora.building.outcomes import DUPLICATE, Dropped, Kept, Outcome, checksum
from unshuffle.research.corpora.building.plan import Batch, Place, Plan
from unshuffle.research.corpora.gutenberg.catalogue import Entry, read_catalogue
from unshuffle.research.corpora.gutenberg.collection import Folder
from unshuffle.research.corpora.gutenberg.flaws import MISCUT, STORIES, flaw_of
from unshuffle.research.corpora.gutenberg.heap import identify
from unshuffle.research.corpora.gutenberg.novel import Book, fingerprints, judge
from unshuffle.research.corpora.gutenberg.plan import REASONS

_REASONS = {
    "part": "short, or a part of a work",
    "enough": "by an author who has enough",
    **{why: REASONS[why] for why in list(REASONS)[list(REASONS).index("no_file") + 1 :]},
    MISCUT: "cut wrongly",
    STORIES: "collections of stories",
}
_FEWEST_BYTES = 100_000
_PART = re.compile(r"\b(?:part|vol|volume|v|book|chapters)\b\.? ?(?:\d+|[IVX]+)\b", re.I)
_MOST_BY_AN_AUTHOR = {"train": 40, "validation": 20, "test": 20}
_COPIED_SHARE = 0.15  # of a book's phrases; less may be quotation


def plan_more_novels(copies: Path, catalogue: Path, data: Path) -> Plan[Book]:
    folder, listed = Path(Folder(copies).name).resolve(), load_file(catalogue)
    earlier = [p for p in sorted((data / "novels").glob("*.jsonl*")) if "dropped" not in p.name]
    if not earlier:
        raise UnshuffleError(
            f"{data / 'novels'} has no novels to add to. Run `unshuffle corpus gutenberg` first."
        )
    known: set[int] = set()  # filled as reading begins, so that a wrong output is refused at once

    def read(place: Place, _: Path) -> Iterator[Batch[Book]]:
        numbers = set()
        for row in (row for path in earlier for row in read_rows(path)):
            numbers.add(row.get("id"))
            known.update(fingerprints(pieces_of(row, "chapters")))
        entries = [x for x in read_catalogue(listed, true_stories=True) if isinstance(x, Entry)]
        found = [pair for pair in identify(folder, entries) if pair[0].id not in numbers]
        return _batches(sorted(found, key=lambda pair: checksum(str(pair[0].id))), place)

    identity = f"{folder} {hashlib.sha256(listed.data).hexdigest()}"
    inputs = [folder, catalogue]
    return Plan("more-novels", read, partial(_judge, known), _REASONS, {}, identity, inputs, False)


def _batches(found: Sequence[tuple[Entry, Path]], place: Place) -> Iterator[Batch[Book]]:
    tried: Counter[str] = Counter()
    for count, (entry, path) in enumerate(found, 1):
        reason = None
        if entry.is_collection:
            reason = STORIES
        elif path.stat().st_size < _FEWEST_BYTES or _PART.search(entry.title):
            reason = "part"
        elif tried[entry.author] == _MOST_BY_AN_AUTHOR[entry.split]:
            reason = "enough"
        tried[entry.author] += not reason
        if count > place.get("books", 0):
            record = Dropped(str(entry.id), reason) if reason else Book(entry, load_file(path))
            yield Batch([record], {"books": count})


def _judge(known: set[int], book: Book) -> Outcome:
    outcome = judge(book, keep_all=True)
    if not isinstance(outcome, Kept):
        return outcome
    if len(outcome.fingerprints & known) > _COPIED_SHARE * len(outcome.fingerprints):
        return Dropped(outcome.name, DUPLICATE, "of a book in novels")
    flaw = flaw_of(outcome.row["chapters"], len(book.file.data))
    return Dropped(outcome.name, flaw) if flaw else outcome
