"""A user's own documents, in any format, as texts whose order is known."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from unshuffle.corpora.rows import Row, pieces_of, read_numbered_rows
from unshuffle.errors import UnshuffleError
from unshuffle.formats.document import ReadOptions, Source
from unshuffle.formats.files import is_hidden, load_file, load_zip
from unshuffle.formats.kinds import KIND_OF_SUFFIX, identify, suffix_of
from unshuffle.formats.reading import read
from unshuffle.formats.watching import warn
from unshuffle.models.cleaning import clean
from unshuffle.segment.pages import page_spans
from unshuffle.segment.sentences import split_sentences
from unshuffle.units import Unit

Item = TypeVar("Item")

_FIELDS: dict[str, tuple[Unit, ...]] = {  # of a data set's rows, with the units that each holds
    "chapters": ("chapter", "page", "paragraph", "sentence"),
    "paragraphs": ("page", "paragraph", "sentence"),
    "sentences": ("sentence",),
    "abstract": ("sentence",),
}
_FEWEST_SENTENCES = 4  # a shorter paragraph runs on into the next
_MOST_SENTENCES = 16


@dataclass(frozen=True)
class Text:
    name: str  # for messages
    author: str  # as its row gives it, or else the folder that it lies in
    parts: Sequence[Sequence[str]]  # a paragraph's sentences, or one piece of any other unit

    @property
    def pieces(self) -> list[str]:
        return [piece for part in self.parts for piece in part]


def read_documents(
    paths: Sequence[Path], unit: Unit, options: ReadOptions, leave_out: Path
) -> Iterator[Text]:
    """Each file is one text, or a data set of them. What cannot be used is named in a warning.

    `leave_out` is a folder that is not searched.
    """
    for path in paths:
        if not path.exists():
            raise UnshuffleError(f"{path} does not exist. Check the path.")
    reader = _Reader(unit, options, leave_out.resolve())
    for path in paths:
        yield from reader.folder(path) if path.is_dir() else reader.files([path])


class _Reader:
    def __init__(self, unit: Unit, options: ReadOptions, leave_out: Path) -> None:
        self._unit, self._leave_out = unit, leave_out
        # Sentences are cut here, since a reader does not say which share a paragraph.
        self._options = replace(options, unit="paragraph" if unit == "sentence" else unit)

    def folder(self, folder: Path) -> Iterator[Text]:
        try:
            paths = sorted(path for path in folder.iterdir() if not is_hidden(path.name))
        except OSError as error:
            warn(f"Skipped {folder}: {error.strerror or error}.")
            return
        files = [path for path in paths if os.path.isfile(path)]
        yield from self.files(files, whole=folder if len(files) == len(paths) else None)
        for path in paths:
            if os.path.isdir(path) and not path.is_symlink() and path.resolve() != self._leave_out:
                yield from self.folder(path)

    def files(self, paths: Sequence[Path], whole: Path | None = None) -> Iterator[Text]:
        """`whole` is their folder, which is one text if they are its chapters or its scans."""
        images = sum(KIND_OF_SUFFIX.get(suffix_of(path.name)) == "image" for path in paths)
        is_one_text = whole is not None and 2 * images > len(paths)
        problems: list[str] = []
        texts = [] if is_one_text else [t for path in paths for t in self._file(path, problems)]
        if whole and (is_one_text or (self._unit == "chapter" and not texts and len(paths) > 1)):
            warn(f"Took the files in {whole} for the {self._unit}s of one text, in name order.")
            problems.clear()
            texts = self._document(whole, str(whole), str(whole.parent), problems)
        for problem in problems:
            warn(f"Skipped {problem}")
        return iter(texts)

    def _file(self, path: Path, problems: list[str]) -> list[Text]:
        try:
            if _is_data_set(path):
                return list(self._rows(path, problems))
            source = load_file(path)
            files = load_zip(source) if identify(source) == "zip" else [source]
        except UnshuffleError as error:
            problems.append(f"{path}: {error}")
            return []
        return [
            text
            for file in files
            for text in self._document(file, file.name, str(Path(file.name).parent), problems)
        ]

    def _document(
        self, given: Path | Source, name: str, author: str, problems: list[str]
    ) -> list[Text]:
        try:
            pieces = [piece.text for piece in read([given], self._options).pieces]
            return [self._text(name, author, pieces)]
        except UnshuffleError as error:
            problems.append(f"{name}: {error}")
            return []

    def _rows(self, path: Path, problems: list[str]) -> Iterator[Text]:
        rows = read_numbered_rows(path, lambda place: problems.append(f"{place}: it is damaged."))
        for line, row in rows:
            name = f"{path}, line {line}"
            field = next((field for field in _FIELDS if field in row), "chapters")
            if field in row and self._unit not in _FIELDS[field]:
                raise UnshuffleError(f'Rows with "{field}" have no {self._unit}s.')
            try:
                yield self._row(name, row, field)
            except UnshuffleError as error:
                problems.append(f"{name}: {error}")

    def _row(self, name: str, row: Row, field: str) -> Text:
        author = str(row.get("author") or name)
        pieces = [str(row[field] or "")] if field == "abstract" else pieces_of(row, field)
        if field == "sentences":
            return self._checked(Text(name, author, _grouped([pieces])))
        if self._unit == "page":
            whole = "\n\n".join(pieces)
            pieces = [whole[start:end] for start, end in page_spans(whole)]
        elif field == "chapters" and self._unit != "chapter":
            pieces = [paragraph for chapter in pieces for paragraph in chapter.split("\n\n")]
        return self._text(name, author, pieces)

    def _text(self, name: str, author: str, pieces: Sequence[str]) -> Text:
        if self._unit == "sentence":
            return self._checked(Text(name, author, _grouped([*map(split_sentences, pieces)])))
        return self._checked(Text(name, author, [[piece] for piece in pieces if _shows(piece)]))

    def _checked(self, text: Text) -> Text:
        if len(text.pieces) < 2:
            raise UnshuffleError(f"It has fewer than two {self._unit}s.")
        return text


def _is_data_set(path: Path) -> bool:
    if not path.name.endswith((".jsonl", ".ndjson", ".jsonl.xz")):
        return False
    rows = (row for _, row in read_numbered_rows(path, skip=lambda _: None))
    with closing(rows):
        return any(field in row for row in [next(rows, {})] for field in _FIELDS)


def _shows(piece: str) -> bool:
    """Whether a model would see anything of it."""
    return any(map(str.isalnum, piece)) or bool(clean(piece))


def _grouped(paragraphs: Sequence[Sequence[str]]) -> list[list[str]]:
    groups: list[list[str]] = []
    for sentences in paragraphs:
        if not groups or len(groups[-1]) >= _FEWEST_SENTENCES:
            groups.append([])
        groups[-1] += filter(_shows, sentences)
    return [part for group in groups for part in even_cuts(group, _MOST_SENTENCES)]


def even_cuts(items: Sequence[Item], most: int) -> list[list[Item]]:
    """The fewest runs of at most `most` items, all about as long."""
    count = -(-len(items) // most)
    return [
        list(items[run * len(items) // count : (run + 1) * len(items) // count])
        for run in range(count)
    ]
