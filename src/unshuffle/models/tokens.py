"""A model folder's tokenizer."""

from pathlib import Path

from tokenizers import Tokenizer

from unshuffle.models.folder import damaged


def read_tokenizer(path: Path) -> Tokenizer:
    try:
        return Tokenizer.from_file(str(path))
    except Exception as error:  # the library raises nothing narrower
        raise damaged(path, error) from error
