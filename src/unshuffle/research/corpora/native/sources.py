"""The public repositories that the native corpus is made from."""

import csv
import gzip
import re
from pathlib import Path

from unshuffle.research.corpora.native import novels
from unshuffle.research.corpora.varied.sources import Reader, Source, Texts, wikipedia

# Hungarian is left out, to measure a language that the models never saw.
LEARNT_LANGUAGES = ["de", "es", "fr", "it", "ja", "pl", "pt", "ru", "zh"]

_ELTEC = {"fr": "fra", "de": "deu", "es": "spa", "pt": "por", "it": "ita", "pl": "pol", "hu": "hun"}
_TOKEN_SPACE = re.compile(r"(?<![A-Za-z])\s|\s(?![A-Za-z])")


def _lexicon_entry(path: Path) -> Texts:
    paragraphs = path.read_text(encoding="utf-8").split("\n\n")
    yield path.stem, [paragraph for paragraph in paragraphs if not paragraph.startswith("=")]


def _russian_news(path: Path) -> Texts:
    yield path.stem, path.read_text(encoding="utf-8").splitlines()


def _japanese_news(path: Path) -> Texts:
    """It was cut into words, with a space after each. Only Latin words had any before."""
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            sentences = row["article"].split("。")[:-1]
            yield row["id"], [_TOKEN_SPACE.sub("", sentence) + "。" for sentence in sentences]


def _novels(language: str, repository: str, files: str, read: Reader) -> Source:
    return Source(repository, files, read, language, "novel", "chapters", language=language)


def _prose(language: str, kind: str, repository: str, files: str, read: Reader) -> Source:
    name = f"{language}-{read.__name__.strip('_').replace('_', '-')}"
    return Source(repository, files, read, name, kind, language=language)


SOURCES = [
    *(
        _novels(language, f"COST-ELTeC/ELTeC-{code}", "level1/*.xml", novels.eltec)
        for language, code in _ELTEC.items()
    ),
    _novels("ru", "d0rj/RusLit", "prose/*/*.txt", novels.ruslit),
    _novels("ru", "JoannaBy/RussianNovels", "corpus/*.txt", novels.russian_novels),
    _novels("ja", "aozorahack/aozorabunko_text", "cards/*/files/*/*.txt", novels.aozora),
    _novels("zh", "luoxuhai/chinese-novel", "resources/*/*/info.json", novels.chinese_novel),
    _prose("de", "encyclopaedia", "jeevanv123/german", "wiki_0[0-7]", wikipedia),
    _prose("de", "encyclopaedia", "dennlinger/klexikon", "data/raw/klexikon/*", _lexicon_entry),
    _prose(
        "es",
        "encyclopaedia",
        "RalleGr/msc-code-switching",
        "datasets/monolingual-es/AA/wiki_0*",
        wikipedia,
    ),
    _prose(
        "zh",
        "encyclopaedia",
        "overweightbarracuda/science_fair2324",
        "text/AA/wiki_[01]*",
        wikipedia,
    ),
    _prose("ja", "encyclopaedia", "ymotongpoo/gocon-2019-spring", "data/wiki_*", wikipedia),
    _prose("ru", "news", "nerel-ds/NEREL", "NEREL-v1.1/*/*.txt", _russian_news),
    _prose("ja", "news", "tm4roon/jawikinews-headline-dataset", "raw/*.tsv.gz", _japanese_news),
]
