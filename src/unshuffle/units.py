"""The sizes of piece that can be ordered."""

from typing import Literal, get_args

Unit = Literal["sentence", "paragraph", "page", "chapter"]
UNITS: tuple[Unit, ...] = get_args(Unit)
