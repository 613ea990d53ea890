"""Many files, one piece each."""

import re
import warnings
from collections.abc import Callable, Sequence
from pathlib import PurePath

from unshuffle.errors import UnshuffleWarning
from unshuffle.formats.archives import COMPRESSORS, expand
from unshuffle.formats.decoding import decode
from unshuffle.formats.document import Document, ReadOptions, SetAside, Source
from unshuffle.formats.kinds import identify
from unshuffle.formats.loose import tidy_pieces
from unshuffle.pieces import Piece

ReadFile = Callable[[Source, ReadOptions], Document]


def read_folder(files: Sequence[Source], options: ReadOptions, read_file: ReadFile) -> Document:
    images: list[Source] = []
    texts: list[Source] = []
    for file in files:
        (images if identify(file) == "image" else texts).append(file)
    if len(images) > len(texts):
        from unshuffle.formats import scans

        _leave_out(texts, "most of the files are page images")
        return scans.read(images, options)
    set_aside = _leave_out(images, "most of the files are text")
    pieces, unit = tidy_pieces([_whole(file, read_file) for file in texts], options)
    return Document(
        pieces, unit, lambda order: numbered_copies([texts[i] for i in order]), "", set_aside
    )


def numbered_copies(files: Sequence[Source]) -> list[Source]:
    width = max(2, len(str(len(files))))
    return [
        Source(f"{number:0{width}}-{_safe_name(file.name)}", file.data)
        for number, file in enumerate(files, 1)
    ]


def _safe_name(name: str) -> str:
    """The last part of a name, in characters that every system allows."""
    return re.sub(r'[\x00-\x1f<>:"|?*\\]', "_", PurePath(name).name)[-200:]


def _leave_out(files: Sequence[Source], reason: str) -> list[SetAside]:
    if files:
        names = ", ".join(file.name for file in files[:3]) + (", ..." if len(files) > 3 else "")
        warnings.warn(f"Left out {names}: {reason}.", UnshuffleWarning, stacklevel=2)
    return [SetAside("file left out", file.name) for file in files]


def _whole(file: Source, read_file: ReadFile) -> Piece:
    label = PurePath(file.name).name
    if f".{(kind := identify(file))}" in COMPRESSORS:
        file = expand(file, f".{kind}")
        kind = identify(file)
    if kind == "text" or not file.data.strip():
        return Piece(decode(file).text.strip(), label=label)
    document = read_file(file, ReadOptions("page" if kind == "pdf" else "paragraph"))
    pieces = document.pieces
    text = ("\n" if kind == "pdf" else "\n\n").join(piece.text for piece in pieces)
    title = next((aside.text for aside in document.set_aside if aside.what == "heading"), "")
    return Piece(text, title, label, pieces[0].printed_number if len(pieces) == 1 else None)
