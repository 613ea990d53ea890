"""Text into sentences."""

from sentencex import segment


def split_sentences(text: str) -> list[str]:
    return [s.strip() for s in segment("en", " ".join(text.split())) if s.strip()]
