"""Which split a text belongs to. It follows from the text's key, so adding texts moves none."""

import zlib
from typing import Literal

Kind = Literal["novels", "more-novels", "abstracts", "articles", "varied", "native", "pdfs"]
Split = Literal["train", "validation", "test"]

# The first bucket of validation, of the reserve, and of train. Test starts at 0.
_FIRST_BUCKETS: dict[Kind, tuple[int, int, int]] = {
    "novels": (17, 25, 37),
    "abstracts": (5, 10, 13),
    "articles": (5, 10, 14),
    "varied": (5, 10, 14),  # as articles, since Wikipedia's stand in both
    "pdfs": (17, 25, 37),  # as novels, since there are as few
}


def split_of(kind: Kind, key: str) -> Split | None:
    """None for a reserved key. A novel's key is its author, and any other text's is its id."""
    validation, reserved, train = _FIRST_BUCKETS[kind]
    bucket = zlib.crc32(key.encode()) % 100
    if bucket < validation:
        return "test"
    if bucket < reserved:
        return "validation"
    return None if bucket < train else "train"
