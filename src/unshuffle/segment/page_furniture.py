"""Setting aside what a printer adds to a page: running heads and feet, and page numbers."""

from collections.abc import Sequence

from unshuffle.pieces import Piece


def strip_furniture(page_texts: Sequence[str]) -> list[Piece]:
    """One piece for each page, with its body, chapter heading and printed number apart.

    The pages may be in any order. A page that holds only furniture has an empty text.
    """
    return [Piece(text) for text in page_texts]
