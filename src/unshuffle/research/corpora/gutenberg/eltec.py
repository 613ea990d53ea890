"""ELTeC's English novels, whose chapters were marked by hand. They are for training alone."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from unshuffle.research.corpora.building.outcomes import DAMAGED, Dropped, Kept, Outcome
from unshuffle.research.corpora.gutenberg.novel import fingerprints
from unshuffle.research.corpora.native.novels import eltec
from unshuffle.research.corpora.splits import split_of

HELD_OUT = "held_out"

_AUTHORS = tomllib.loads(Path(__file__).with_name("eltec.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class MarkedNovel:
    path: Path

    @property
    def name(self) -> str:
        return self.path.stem


def marked_novels(folder: Path) -> Iterator[MarkedNovel]:
    """Those of a clone that lies anywhere in `folder`."""
    for table in sorted(folder.rglob("ELTeC-eng_metadata.tsv")):
        yield from map(MarkedNovel, sorted(table.parent.glob("level1/*.xml")))


def judge_marked(novel: MarkedNovel) -> Outcome:
    try:
        key, chapters = next(iter(eltec(novel.path)), ("", []))
    except etree.XMLSyntaxError:
        return Dropped(novel.name, DAMAGED, "it is not well-formed XML")
    if not key:
        return Dropped(novel.name, HELD_OUT, "its author is not given")
    author = key.partition("/")[0]
    author = _AUTHORS.get(author, author)
    if split_of("novels", author) != "train":
        return Dropped(novel.name, HELD_OUT)
    texts = ["\n\n".join(filter(None, text.split("\n\n"))) for text in chapters if text.strip()]
    if len(texts) < 2:
        return Dropped(novel.name, "no_chapters")
    row = {"id": novel.name, "author": author, "title": novel.name, "paper_filter": False}
    return Kept(novel.name, "train", {**row, "chapters": texts}, fingerprints(texts))
