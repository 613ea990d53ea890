"""Documents to mix into piles, for each kind of piece."""

import random
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from unshuffle.core.document import ReadOptions
from unshuffle.core.layout import Layout, Line
from unshuffle.core.pieces import Piece
from unshuffle.evaluate.rows import Row, read_rows, split_files
from unshuffle.formats.reading import read
from unshuffle.separation.network import Kind
from unshuffle.separation.traits import Traits, traits_of
from unshuffle.text.pages import split_pages
from unshuffle.text.sentences import split_sentences

_MOST_PIECES = 40  # of a novel
_MARGIN = 0.1  # of a page's height, which is cut off
_PIXELS_A_POINT = 300 / 72


@dataclass(frozen=True)
class Sample:
    name: str  # of its source, which no pile holds twice
    family: str  # those of one family look alike
    pieces: Sequence[Traits]


def read_pdfs(folder: Path) -> dict[str, list[Layout]]:
    found = {}
    for path in sorted(folder.glob("*.pdf")):
        pieces = read([path], ReadOptions("page")).pieces
        found[path.name] = [piece.layout for piece in pieces if piece.layout]
    return found


def samples(kind: Kind, data: Path, split: str, pdfs: dict[str, list[Layout]]) -> list[Sample]:
    chance = random.Random(0)
    if kind in ("print", "scan", "page"):
        found = _paged(kind, pdfs, _rows(data / "novels", split, len(pdfs) // 4), chance)
    else:
        found = _prose(kind, data, split, chance)
    return [
        Sample(name, family, [traits_of(piece) for piece in pieces])
        for name, family, pieces in found
        if pieces
    ]


def _rows(folder: Path, split: str, count: int) -> list[Row]:
    """From all the split's files alike."""
    paths = split_files(folder, split)
    return [row for path in paths for row in islice(read_rows(path), 1 + count // len(paths))]


def _prose(
    kind: Kind, data: Path, split: str, chance: random.Random
) -> Iterator[tuple[str, str, list[Piece]]]:
    for row in _rows(data / "novels", split, 200 if kind == "chapter" else 100):
        texts = row["chapters"]
        if kind != "chapter":
            texts = chance.choice(texts).split("\n\n")
            texts = split_sentences(" ".join(texts[:10]))[:12] if kind == "sentence" else texts
        yield str(row["id"]), "novel", [Piece(text) for text in texts[:24]]
    for row in _rows(data / "articles", split, 0 if kind == "chapter" else 900):
        texts = row["paragraphs"][: chance.randint(5, 30)]
        if kind == "sentence":
            texts = split_sentences(" ".join(texts[:3]))[: chance.randint(4, 12)]
        if kind != "chapter":
            yield row["title"], row["source"], [Piece(text) for text in texts]


def _paged(
    kind: Kind, pdfs: dict[str, list[Layout]], novels: Sequence[Row], chance: random.Random
) -> Iterator[tuple[str, str, list[Piece]]]:
    """A PDF's name ends in its own part, and the rest is its family.

    Novels are set alike, so only words part them."""
    printed = [(name, name.rpartition("-")[0], pages) for name, pages in pdfs.items()]
    for row in novels:
        style = chance.randrange(3)
        printed.append((str(row["id"]), f"novel {style}", _typeset(row, style, chance)))
    for name, family, pages in printed:
        if chance.random() < 0.2:
            pages = [_without_margins(page) for page in pages]
        if kind == "scan":
            trim = chance.choice([0, 0, 0.02])
            pages = [_scanned(page, trim, chance) for page in pages]
        if kind == "page":
            yield name, family, [Piece(" ".join(x.text for x in page.lines)) for page in pages]
        else:
            yield name, family, [Piece("", layout=page) for page in pages]


def _typeset(novel: Row, style: int, chance: random.Random) -> list[Layout]:
    """Style 0 has bare pages, 1 numbers them, and 2 adds a running head."""
    texts = split_pages(" ".join(novel["chapters"])[:400_000])
    if chance.random() < 0.3:  # a glance at a long book
        numbers = chance.sample(range(len(texts)), min(len(texts), _MOST_PIECES))
    else:
        numbers = list(range(len(texts))[chance.choice([0, 40]) :][: chance.randint(8, 30)])
    pages = []
    for number in numbers:
        rows = list(enumerate(textwrap.wrap(texts[number], 64), 6))
        rows += [(3, novel["title"][:40]), (46, str(number + 1))][2 - style :]
        lines = (
            Line(text, 50, 50 + 5 * len(text), 12 * row, 10, font="Times-Roman")
            for row, text in sorted(rows)
        )
        pages.append(Layout(420, 595, tuple(lines)))
    return pages


def _without_margins(page: Layout) -> Layout:
    top, bottom = _MARGIN * page.height, (1 - _MARGIN) * page.height
    return replace(page, lines=tuple(x for x in page.lines if top < x.baseline < bottom))


def _scanned(page: Layout, trim: float, chance: random.Random) -> Layout:
    """As OCR would read it: askew, in no font, and with some letters wrong."""
    across, down, slant = chance.gauss(0, 5), chance.gauss(0, 5), chance.gauss(0, 0.004)
    scale = _PIXELS_A_POINT * chance.gauss(1, trim / 2)

    def misread(line: Line) -> Line:
        letters = list(line.text)
        for _ in range(int(len(letters) * 0.012 + chance.random())):
            letters[chance.randrange(len(letters))] = chance.choice("ceilnort1.,' ")
        shift = across + slant * line.baseline + chance.gauss(0, 0.3)
        box = (line.left + shift, line.right + shift, line.baseline + down + chance.gauss(0, 0.2))
        left, right, baseline = (round(scale * x) for x in box)
        size = round(scale * line.size * chance.gauss(1, 0.06))
        return Line("".join(letters), left, right, baseline, size)

    width, height = (round(scale * x * chance.gauss(1, trim)) for x in (page.width, page.height))
    lines = (misread(line) for line in page.lines if line.text and chance.random() > 0.03)
    return Layout(width, height, tuple(lines), scanned=True)
