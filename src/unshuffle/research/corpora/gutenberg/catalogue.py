"""`pg_catalog.csv`: which books are English fiction, and who wrote them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from unshuffle.core.document import Source
from unshuffle.core.errors import UnshuffleError
from unshuffle.core.watching import holding_warnings
from unshuffle.formats.archives import expand
from unshuffle.formats.decoding import decode
from unshuffle.research.corpora.building.outcomes import DAMAGED, DUPLICATE, RESERVED, Dropped
from unshuffle.research.corpora.splits import Split, split_of

_COLUMNS = ("Text#", "Type", "Title", "Language", "Authors", "Subjects")
_TOP = 12  # lines in which to look for the header

# A part of a Library of Congress heading: "Juvenile fiction", "Ghost stories, English".
_FICTION = re.compile(r"(?<![\w-])(?:fiction|stories|novels|bildungsromans)(?:, [\w ]+)?$")
_ABOUT_FICTION = re.compile("criticism|technique|authorship|bibliography|periodicals|plots")
_TRUE_STORIES = re.compile("Category: (?:Biographies|Travel Writing|History)")
_NO_STORY = re.compile("Category: (?:Essays|Poetry|Plays|Encyclopedias|Journals|Philosophy|How To)")
_LIFE = re.compile(r"(?:\d+\??(?: BCE?)?)?-(?:\d+\??(?: BCE?)?)?")  # "active 1880" is in the name


@dataclass(frozen=True)
class Entry:
    id: int
    author: str
    title: str
    split: Split
    is_collection: bool = False  # of short stories
    is_fiction: bool = True


def read_catalogue(source: Source, *, true_stories: bool = False) -> list[Entry | Dropped]:
    """One item for each row. `true_stories` lets in lives, travels and histories, to train on."""
    source = expand(source)
    items: list[Entry | Dropped] = []
    seen: set[int] = set()
    for line, cells in _rows(source):
        if isinstance(cells, str):
            items.append(Dropped(f"catalogue line {line}", DAMAGED, cells))
        elif (number := int(cells["text#"])) in seen:
            items.append(Dropped(str(number), DUPLICATE, f"listed again on line {line}"))
        else:
            seen.add(number)
            items.append(_entry(number, cells, true_stories))
    return items


def _entry(number: int, cells: Mapping[str, str], true_stories: bool) -> Entry | Dropped:
    if cells["type"].casefold() != "text":
        return Dropped(str(number), "not_text", cells["type"])
    if cells["language"].casefold() != "en":
        return Dropped(str(number), "not_english", cells["language"])
    subjects, shelves = cells["subjects"], cells.get("bookshelves", "")
    author = author_of(cells["authors"])
    split = split_of("novels", author)
    is_made_up = is_fiction(subjects, shelves)
    is_true_story = _TRUE_STORIES.search(shelves) and not _NO_STORY.search(shelves)
    if not (is_made_up or (true_stories and split == "train" and is_true_story)):
        return Dropped(str(number), "not_fiction")
    if not split:
        return Dropped(str(number), RESERVED)
    is_collection = "short stories" in subjects.casefold()
    return Entry(number, author, cells["title"], split, is_collection, is_made_up)


def is_fiction(subjects: str, bookshelves: str) -> bool:
    headings = [subject.strip().split(" -- ") for subject in subjects.casefold().split(";")]
    return "category: novels" in bookshelves.casefold() or any(
        any(map(_FICTION.search, parts)) and not _ABOUT_FICTION.search(parts[-1])
        for parts in headings
    )


def author_of(authors: str) -> str:
    """The first who is not an `[Editor]` or the like, without dates: "Austen, Jane"."""
    for person in map(str.strip, authors.split(";")):
        parts = [part for part in person.split(", ") if not _LIFE.fullmatch(part)]
        if any(parts) and not person.endswith("]"):
            return ", ".join(parts)
    return "Unknown"


def _rows(source: Source) -> Iterator[tuple[int, dict[str, str] | str]]:
    """Each row's first line, with its cells by column or else what is wrong with it."""
    with holding_warnings():  # a wrong accent in a title does no harm
        lines = io.StringIO(unicodedata.normalize("NFC", decode(source).text))
    top, delimiter, header = _find_header(source.name, lines)
    needed = 1 + max(header.index(column.casefold()) for column in _COLUMNS)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = top + reader.line_num + 1
        try:
            cells = [" ".join(cell.split()) for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error:
            yield line, "its quotation marks do not pair up"
            continue
        row = dict(zip(header, cells, strict=False))
        if not any(cells):
            continue
        if len(cells) < needed or any(cells[len(header) :]):
            yield line, f"it does not have the header's {len(header)} cells"
        elif number := re.fullmatch(r"(\d{1,9})(?:\.0)?", row["text#"]):  # as pandas may save it
            yield line, {**row, "text#": number[1]}
        else:
            yield line, f"its Text# is {row['text#'][:40]!r}, not plain digits"


def _find_header(name: str, lines: Iterator[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(islice(lines, _TOP), 1):
        for delimiter in ",;\t|":
            header = [cell.strip().strip('"').strip().casefold() for cell in line.split(delimiter)]
            if all(column.casefold() in header for column in _COLUMNS):
                return number, delimiter, header
    raise UnshuffleError(
        f"{name} does not have the columns {', '.join(_COLUMNS)}. "
        "Give --catalogue Project Gutenberg's pg_catalog.csv."
    )
