"""Where an ordered text goes."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from unshuffle.errors import UnshuffleError
from unshuffle.formats.conversions import convert
from unshuffle.formats.decoding import decode
from unshuffle.formats.document import Document, Source
from unshuffle.formats.kinds import KIND_OF_SUFFIX
from unshuffle.formats.writing import check_destination
from unshuffle.present.harmless import harmless

_TEXT_KINDS = ("text", "markdown", "html", "csv", "json")


def check_output(path: Path, inputs: Sequence[Path], force: bool) -> None:
    """Raise now whatever can be known to stop the output being written later."""
    check_destination(path, inputs=inputs, force=force)
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir():
        raise UnshuffleError(f"Cannot write {path}: {folder} is not a folder. Check the path.")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise UnshuffleError(f"Cannot write {path}: {folder} is read-only. Write elsewhere.")


def print_document(document: Document, order: Sequence[int]) -> None:
    """A text file in its own format and encoding, and anything else as plain text."""
    is_text = KIND_OF_SUFFIX.get(document.suffix) in _TEXT_KINDS
    content = document.render(order) if is_text else None
    pieces = [document.pieces[index] for index in order]
    if not isinstance(content, bytes):
        _print(convert(pieces, document.unit, ".txt"), bytes.decode)
    else:
        _print(content, lambda data: decode(Source("the output", data)).text)


def _print(content: bytes, as_text: Callable[[bytes], str]) -> None:
    """A pipe gets the exact bytes. A terminal would obey any escape codes among them."""
    if sys.stdout.isatty():
        print(harmless(as_text(content).replace("\f", "\n")).rstrip("\n"))
    else:
        sys.stdout.buffer.write(content)
