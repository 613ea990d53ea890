"""A multilingual encoder's vocabulary, cut down to some languages."""

import json
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from unshuffle.core.errors import UnshuffleError

_SPECIAL = 4  # the first tokens: start, padding, end and unknown
_SCORE_DIGITS = 3  # which halves the file
_OWN_WEIGHT = 3.0  # of the tokenizer's own chances, which know today's words where novels do not
_CHARACTER_WEIGHT = 10.0  # a longer token that is left out can still be spelt


def cut_vocabulary(
    tokenizer: Tokenizer, languages: Iterable[Sequence[str]], size: int
) -> tuple[Tokenizer, NDArray[np.intp]]:
    """A tokenizer for a sample of texts in each language, and the old number of each token."""
    stored = json.loads(tokenizer.to_str())
    if stored["model"]["type"] != "Unigram":
        raise UnshuffleError(
            "With --from, the encoder must have a tokenizer like XLM-RoBERTa's. "
            "Try sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2."
        )
    entries = stored["model"]["vocab"]
    worth = np.zeros(len(entries))
    for texts in languages:
        tokens = np.concatenate([each.ids for each in tokenizer.encode_batch(list(texts))])
        worth += np.bincount(tokens, minlength=len(entries)) / len(tokens)
    worth += _OWN_WEIGHT * (worth > 0) * np.exp([score for _, score in entries])
    worth[[len(token) == 1 for token, _ in entries]] *= _CHARACTER_WEIGHT
    worth[:_SPECIAL] = np.inf
    kept = np.sort(np.argsort(-worth, kind="stable")[:size])
    stored["model"]["vocab"] = [(entries[n][0], round(entries[n][1], _SCORE_DIGITS)) for n in kept]
    stored["added_tokens"] = [token for token in stored["added_tokens"] if token["id"] < _SPECIAL]
    return Tokenizer.from_str(json.dumps(stored)), kept
