"""Files too large to read whole, which may be compressed."""

from importlib import import_module
from io import BufferedReader
from typing import BinaryIO, cast

_SIGNATURES = {b"\x1f\x8b": "gzip", b"\xfd7zXZ\x00": "lzma", b"BZh": "bz2"}


def expanding(file: BufferedReader) -> BinaryIO:
    start = file.peek(max(map(len, _SIGNATURES)))
    for signature, module in _SIGNATURES.items():
        if start.startswith(signature):
            return cast(BinaryIO, import_module(module).open(file, "rb"))
    return file
