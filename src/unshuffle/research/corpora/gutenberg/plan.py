"""Going through the catalogue, and finding each book's file."""

import hashlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from unshuffle.core.document import Source
from unshuffle.core.errors import UnshuffleError
from unshuffle.core.staging import staged
from unshuffle.formats.files import load_file
from unshuffle.research.corpora.building.outcomes import (
    DAMAGED,
    DUPLICATE,
    RESERVED,
    Dropped,
    checksum,
)
from unshuffle.research.corpora.building.plan import Batch, Place, Plan
from unshuffle.research.corpora.gutenberg.catalogue import Entry, read_catalogue
from unshuffle.research.corpora.gutenberg.collection import BadFileError, Collection, Folder
from unshuffle.research.corpora.gutenberg.layouts import CATALOGUES, places_of
from unshuffle.research.corpora.gutenberg.novel import Book, judge

REASONS = {
    "not_text": "not a text",
    "not_english": "not in English alone",
    "not_fiction": "not fiction",
    RESERVED: "by an author in a reserved bucket",
    "no_file": "with no plain-text file",
    DAMAGED: "damaged or empty",
    "no_chapters": "with no chapter headings",
    "chapter_count": "not of 5 to 50 chapters",
    "paragraph_count": "with a chapter not of 5 to 200 paragraphs",
    "numbering": "not numbered from one",
    DUPLICATE: "the same as a book already kept",
}


def plan_novels(collection: Collection, catalogue: Path | None, *, keep_all: bool) -> Plan[Book]:
    """With no `catalogue`, the collection's own is used."""
    is_local = isinstance(collection, Folder)
    folders = [Path(collection.name).resolve()] if is_local else []
    given = load_file(catalogue) if catalogue else _own_catalogue(collection) if is_local else None

    def read(place: Place, store: Path) -> Iterator[Batch[Book]]:
        source = given or _stored_catalogue(collection, store / "pg_catalog.csv")
        return _batches(collection, read_catalogue(source), place)

    return Plan(
        "novels",
        read,
        partial(judge, keep_all=keep_all),
        REASONS,
        {"keep_all": keep_all},
        # Not the mirror's address, since another may take over from one that fails.
        " ".join([*map(str, folders), hashlib.sha256(given.data).hexdigest() if given else ""]),
        [*folders, *filter(None, [catalogue])],
        is_download=not is_local,
    )


def _own_catalogue(collection: Collection) -> Source:
    for path in CATALOGUES:
        if source := collection.get(path, known=""):
            return source
    raise UnshuffleError(
        f"{collection.name} has no pg_catalog.csv, at its top or in cache/epub/feeds. "
        "Download that file from Project Gutenberg's feeds, and name it with --catalogue."
    )


def _stored_catalogue(collection: Collection, path: Path) -> Source:
    """A mirror's catalogue changes weekly, and a run must end with the one that it began with."""
    if not path.exists():
        data = _own_catalogue(collection).data
        with staged(path) as new:
            new.write_bytes(data)
    return Source(f"The catalogue of {collection.name}", path.read_bytes())


def _batches(
    collection: Collection, items: list[Entry | Dropped], place: Place
) -> Iterator[Batch[Book]]:
    if not place:
        place = {"books": 0, "layouts": [], "known": ""}
        yield Batch([item for item in items if isinstance(item, Dropped)], place)
    # Shuffled, so that a limit gives a sample of the whole catalogue and not its oldest books.
    entries = sorted((x for x in items if isinstance(x, Entry)), key=lambda x: checksum(str(x.id)))
    held: list[Book | Dropped] = []  # until a book is found, the source may just be the wrong one
    for count, entry in enumerate(entries[place["books"] :], place["books"] + 1):
        found, place = _find(collection, entry, {**place, "books": count})
        held.append(found)
        if place["known"]:
            yield Batch(held, place)
            held = []
        elif len(held) == collection.patience:
            raise UnshuffleError(
                f"{collection.name} has none of the first {len(held)} books that were looked for. "
                "Name the mirror's top folder, which holds 1/, 2/ and so on, or cache/. "
                "If it has only some books, give --catalogue a list of just those."
            )
    yield Batch(held, place)


def _find(collection: Collection, entry: Entry, place: Place) -> tuple[Book | Dropped, Place]:
    for layout, path in places_of(entry.id, place["layouts"]):
        try:
            file = collection.get(path, place["known"])
        except BadFileError as error:
            return Dropped(str(entry.id), DAMAGED, str(error).partition(". ")[0]), place
        if file:
            layouts = sorted({*place["layouts"], layout})
            return Book(entry, file), {**place, "layouts": layouts, "known": path}
    collection.confirm(place["known"])
    return Dropped(str(entry.id), "no_file"), place
