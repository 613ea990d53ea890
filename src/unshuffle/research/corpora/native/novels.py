"""How each source's files read as novels. A novel's key is its author, a slash and its own name."""

import csv
import json
import re
import tomllib
from pathlib import Path

from lxml import etree, html

from unshuffle.api import split
from unshuffle.core.errors import UnshuffleError
from unshuffle.research.corpora.varied.sources import Texts

AUTHORS = tomllib.loads(Path(__file__).with_name("authors.toml").read_text(encoding="utf-8"))

_AOZORA_HEADING = re.compile(r"^.*［＃.*([大中小])見出し］.*$", re.MULTILINE)
_AOZORA_MARKUP = re.compile(r"《[^》]*》|※?［＃[^］]*］|｜")  # readings, and the typist's notes
_CHINESE_CHAPTER = re.compile("第.{1,5}[回章]")
_FEWEST_CHAPTERS = 5


def eltec(path: Path) -> Texts:
    table = next(path.parents[1].glob("*_metadata.tsv")).read_text(encoding="utf-8")
    rows = csv.DictReader(table.splitlines(), delimiter="\t")
    name = next((row["author-name"] for row in rows if row["filename"] == path.stem), "") or ""
    name = re.split(r" [(\[]", name)[0].strip(" ,")
    if " " not in name and name not in ("Gyp", "Neera"):  # unknown, or broken over two rows
        return
    novel = etree.parse(path)
    etree.strip_elements(novel, "{*}note", with_tail=False)
    chapters = [
        "\n\n".join(" ".join(_text_of(block).split()) for block in part.iter("{*}p", "{*}l"))
        for part in novel.iterfind(".//{*}body//{*}div[@type='chapter']")
    ]
    yield f"{AUTHORS['eltec'].get(name, name)}/{path.stem}", chapters


def ruslit(path: Path) -> Texts:
    return _plain_text(path, AUTHORS["ruslit"].get(path.parent.name))


def russian_novels(path: Path) -> Texts:
    return _plain_text(path, AUTHORS["russian-novels"].get(path.stem.partition("_")[0]))


def _plain_text(path: Path, author: str | None) -> Texts:
    if author:
        try:
            chapters = split(path, "chapter", language="ru")
        except UnshuffleError:  # it has none
            return
        yield f"{author}/{path.stem}", [chapter.text for chapter in chapters]


def aozora(path: Path) -> Texts:
    text = path.read_text(encoding="cp932")
    title_page = text.partition("\n\n")[0].splitlines()
    if author := AUTHORS["aozora"].get(title_page[-1]):
        body = text.partition("\n底本：")[0]
        levels = _AOZORA_HEADING.findall(body)
        # Chapters are the largest divisions of which there are enough.
        level = next((each for each in "大中小" if levels.count(each) >= _FEWEST_CHAPTERS), "")
        marked = _AOZORA_HEADING.sub(lambda heading: "\f" * (heading[1] == level), body)
        chapters = _AOZORA_MARKUP.sub("", marked).split("\f")[1:]
        yield f"{author}/{path.stem}", [_paragraphs(chapter) for chapter in chapters]


def chinese_novel(path: Path) -> Texts:
    book = json.loads(path.read_bytes())
    if author := AUTHORS["chinese-novel"].get((book.get("author") or {}).get("name")):
        chapters = [
            _html_chapter(path.with_name(f"{number}.html"))
            for number, title in enumerate(book["catalogues"])
            if _CHINESE_CHAPTER.match(title)
        ]
        yield f"{author}/{path.parent.name}", chapters


def _html_chapter(path: Path) -> str:
    """The site's own scripts and buttons follow the text."""
    text = path.read_text(encoding="utf-8").partition("<script")[0].replace("<br>", "\n")
    return _paragraphs(_text_of(html.fromstring(f"<div>{text}</div>")))


def _text_of(element: etree._Element) -> str:
    return str(element.xpath("string()"))


def _paragraphs(text: str) -> str:
    return "\n\n".join(filter(None, map(str.strip, text.splitlines())))
