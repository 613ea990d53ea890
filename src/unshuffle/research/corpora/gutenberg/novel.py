"""One book's file into a row, or the reason why it gives none."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from unshuffle.core.document import Source
from unshuffle.core.errors import UnshuffleError
from unshuffle.core.watching import holding_warnings
from unshuffle.formats.decoding import decode
from unshuffle.formats.files import load_zip
from unshuffle.formats.text_layout import lay_out
from unshuffle.research.corpora.building.outcomes import DAMAGED, Dropped, Kept, Outcome, checksum
from unshuffle.research.corpora.gutenberg.catalogue import Entry
from unshuffle.text.blocks import Block
from unshuffle.text.chapters import numbered_chapters
from unshuffle.text.chapters.gutenberg import book_bounds, lacks_its_end
from unshuffle.text.chapters.headings import flatten, is_filler, read_heading
from unshuffle.text.marks import ends_sentence

# Kim and Skiena's filters.
_CHAPTERS = range(5, 51)
_PARAGRAPHS = range(5, 201)

_INSERT = re.compile(
    r"\[(?:illustration|picture|image|footnote|sidenote)\b(?:[^\[\]]|\[[^\[\]]*+\]){0,2000}+\]",
    re.I,
)
_PHRASE = re.compile(r" and(?=((?: [a-z]+){7}))")
_ONE_PHRASE_IN = 8


@dataclass(frozen=True)
class Book:
    entry: Entry
    file: Source

    @property
    def name(self) -> str:
        return self.file.name


def judge(book: Book, *, keep_all: bool) -> Outcome:
    entry, name = book.entry, str(book.entry.id)
    try:
        blocks = _blocks(book.file)
    except UnshuffleError as error:
        return Dropped(name, DAMAGED, str(error).partition(". ")[0])
    found = numbered_chapters(blocks)
    chapters = [kept for span, _ in found if (kept := _paragraphs(blocks[span.body : span.end]))]
    if len(chapters) < 2:
        return Dropped(name, "no_chapters")

    split: str = entry.split
    if failure := _paper_failure(name, chapters, [number for _, number in found]):
        # Validation and test hold only the paper's kind of book, so that figures compare.
        is_long = split == "test" and len(chapters) > _CHAPTERS[-1]
        if not (keep_all and (split == "train" or is_long)):
            return failure
        split = "long" if is_long else split
    texts = ["\n\n".join(paragraphs) for paragraphs in chapters]
    row = {"id": entry.id, "author": entry.author, "title": entry.title}
    return Kept(
        name, split, {**row, "paper_filter": not failure, "chapters": texts}, fingerprints(texts)
    )


def _blocks(file: Source) -> Sequence[Block]:
    if file.name.endswith(".zip"):
        texts = [member for member in load_zip(file) if member.name.lower().endswith(".txt")]
        if not texts:
            raise UnshuffleError(f"{file.name} holds no .txt file")
        file = max(texts, key=lambda member: len(member.data))
    with holding_warnings():  # thousands of books are in Latin-1
        blocks = lay_out(unicodedata.normalize("NFC", decode(file).text)).blocks
    if lacks_its_end(blocks):
        raise UnshuffleError(f"{file.name} is cut short: it has a start marker and no end marker")
    if not book_bounds(blocks):
        raise UnshuffleError(f"{file.name} is empty")
    return blocks


def _paragraphs(blocks: Sequence[Block]) -> list[str]:
    """Unwrapped, and without pictures, notes, rules and the headings of sections."""
    text = _INSERT.sub("", "\n\n".join(flatten(block.text) for block in blocks))
    return [part for part in map(flatten, text.split("\n\n")) if _is_prose(Block(part))]


def _is_prose(block: Block) -> bool:
    if is_filler(block):
        return False
    # Most short paragraphs are speech, and reading them as headings is slow.
    may_be_heading = len(block.text) < 100 and block.text[0] not in '"“'
    heading = read_heading(block) if may_be_heading else None
    if heading is None:
        return True
    if heading.kind == "numeral":
        return bool(heading.title) or heading.form == "words"
    if heading.kind in ("chapter", "part"):
        return ends_sentence(heading.title)
    return heading.kind != "part end"


def _paper_failure(
    name: str, chapters: Sequence[Sequence[str]], numbers: Sequence[int | None]
) -> Dropped | None:
    if len(chapters) not in _CHAPTERS:
        return Dropped(name, "chapter_count", f"it has {len(chapters)}")
    for position, paragraphs in enumerate(chapters, 1):
        if len(paragraphs) not in _PARAGRAPHS:
            return Dropped(name, "paragraph_count", f"chapter {position} has {len(paragraphs)}")
    # A prologue has no number, and each part may count from one again.
    given = [number for number in numbers if number is not None]
    if len(given) <= len(numbers) / 2:
        return Dropped(name, "numbering", "most chapters have no number")
    for before, number in pairwise([0, *given]):
        if number not in (1, before + 1):
            return Dropped(name, "numbering", f"{number} stands where {before + 1} should")
    return None


def fingerprints(chapters: Sequence[str]) -> frozenset[int]:
    """A sample of phrases, chosen by their words alone so that another edition gives the same."""
    text = unicodedata.normalize("NFKD", " ".join(chapters).lower())
    text = re.sub("[\u0300-\u036f]", "", text)
    words = " ".join(re.findall("[a-z]+", text))
    phrases = map(checksum, _PHRASE.findall(words))
    return frozenset([mark for mark in phrases if mark % _ONE_PHRASE_IN == 0] or [checksum(text)])
