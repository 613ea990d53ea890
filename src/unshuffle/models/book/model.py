"""The whole-book model, run from its folder."""

import copy
import json
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from safetensors.numpy import load_file

from unshuffle.core.evidence import Evidence
from unshuffle.core.units import Unit
from unshuffle.models.book.counts import Floats, count_words
from unshuffle.models.book.glosses import Glossary, GlossedLexicon
from unshuffle.models.book.scenes import Scenes
from unshuffle.models.book.second_reading import RunScores, with_runs_scored
from unshuffle.models.book.settings import BookSettings
from unshuffle.models.book.shortlist import Windows
from unshuffle.models.book.tables import ChapterReaders, Readers, Tables, build_tables, with_pauses
from unshuffle.models.book.words import Lexicon, Words, read_words
from unshuffle.models.folder import StoredModel, read_manifest, read_settings, reading
from unshuffle.models.graph import Graph
from unshuffle.models.windows import Logits

LEXICON = "lexicon.json"  # for any language that has none of its own
OWN_LEXICON = "lexicon-{}.json"
SUBWORDS = "subwords.json"  # only in a model whose lexicons have glosses
POSITIONS = "positions.safetensors"
SCENES = "scenes.safetensors"
BREAKS = "breaks.onnx"
MENTIONS = "mentions.onnx"
NETWORKS: dict[Unit, str] = {
    "chapter": "chapters.onnx",
    "page": "pages.onnx",
    "paragraph": "short-pieces.onnx",
    "sentence": "short-pieces.onnx",
}
_WINDOWS = Windows(size=250, near_passes=3, far_passes=0, rough_share=0.3)
_CHAPTER_WINDOWS = Windows(size=100, near_passes=2, far_passes=1, rough_share=0)


def open_readers(breaks: Path, mentions: Path, threads: int | None) -> Readers:
    # An 8-bit LSTM rounds each thread's share of a batch apart, so more threads change its answer.
    return Readers(Graph(breaks, threads=1), Graph(mentions, threads))


def read_lexicon(folder: Path, language: str = "") -> Lexicon:
    settings = read_settings(folder, BookSettings)
    has_own = language in read_manifest(folder).languages
    path = folder / (OWN_LEXICON.format(language) if has_own else LEXICON)
    with reading(path):
        stored = json.loads(path.read_bytes())
        if isinstance(stored, list):
            return Lexicon(stored, settings)
        glossary = msgspec.convert(stored, Glossary)
    with reading(folder / SUBWORDS):
        return GlossedLexicon(glossary, json.loads((folder / SUBWORDS).read_bytes()), settings)


def lexicon_files(lexicon: Lexicon) -> dict[str, object]:
    """What a model of one language stores, by the names of the files."""
    if isinstance(lexicon, GlossedLexicon):
        return {LEXICON: lexicon.glossary, SUBWORDS: lexicon.subwords}
    return {LEXICON: lexicon.known}


def read_positions(folder: Path) -> Floats:
    return _read_arrays(folder / POSITIONS, "weights")[0]


def read_scenes(path: Path) -> Scenes:
    return Scenes(*_read_arrays(path, "persistence", "vectors"))


def _read_arrays(path: Path, *names: str) -> list[Floats]:
    with reading(path):
        stored = load_file(path)
        return [stored[name].astype(np.float32) for name in names]


class BookModel(StoredModel):
    def __init__(self, folder: Path, threads: int | None) -> None:
        super().__init__(folder, threads)
        self.readers = open_readers(folder / BREAKS, folder / MENTIONS, threads)
        self._networks: dict[Unit, Graph] = {}
        self.lexicon = read_lexicon(folder)
        self._chapter_readers = None
        if "chapter" in self.units:
            scenes = read_scenes(folder / SCENES)
            self._chapter_readers = ChapterReaders(read_positions(folder), scenes)
        self._in_languages: dict[str, BookModel] = {}

    def in_language(self, code: str) -> "BookModel":
        if code not in self.languages:
            return self
        if code not in self._in_languages:
            own = copy.copy(self)
            own.lexicon = read_lexicon(self.folder, code)
            self._in_languages[code] = own
        return self._in_languages[code]

    def evidence(self, texts: Sequence[str], unit: Unit) -> Evidence:
        windows = _CHAPTER_WINDOWS if unit == "chapter" else _WINDOWS
        if windows.would_save(len(texts)):
            evidence = self._score_in_windows(texts, unit, windows)
        else:
            evidence = self.score(self.tables(texts, unit), unit)
        if unit == "page" and "chapter" in self.units:
            return with_runs_scored(evidence, texts, self._score_runs, self.lexicon.settings.runs)
        return evidence

    def tables(self, texts: Sequence[str], unit: Unit) -> Tables:
        return self._tables(read_words(texts), unit)

    def score(self, tables: Tables, unit: Unit) -> Evidence:
        return self.manifest.scalings[unit].evidence(self._network(unit)(*tables))

    def _score_runs(self, texts: Sequence[str]) -> RunScores:
        tables = self.tables(texts, "chapter")
        return RunScores(self.score(tables, "chapter"), tables.breaks)

    def _score_in_windows(self, texts: Sequence[str], unit: Unit, windows: Windows) -> Evidence:
        counts = count_words(read_words(texts), self.lexicon)
        starts, ends = self.readers.read_edges(counts)

        def read(window: list[int]) -> Logits:
            tables = self._tables(counts.written.take(window), unit, (starts[window], ends[window]))
            return self._network(unit)(*tables)

        return self.manifest.scalings[unit].evidence(windows.read(counts, starts, ends, read))

    def _tables(
        self, words: Words, unit: Unit, read_edges: tuple[Floats, Floats] | None = None
    ) -> Tables:
        chapters = self._chapter_readers if unit == "chapter" else None
        counts = count_words(words, self.lexicon)
        tables = build_tables(counts, self.readers, chapters, read_edges)
        return with_pauses(tables, counts) if unit == "page" else tables

    def _network(self, unit: Unit) -> Graph:
        if unit not in self._networks:
            self._networks[unit] = Graph(self.folder / NETWORKS[unit], self.threads)
        return self._networks[unit]
