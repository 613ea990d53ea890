"""The one array that each of the pipeline's networks takes."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

_MOST_TOKENS = 512

Batch = NDArray[np.int64]  # [token ids, segment ids or mask; window; token]
Network = Callable[[Batch], Sequence[NDArray[Any]]]  # gives logits


def pack(encodings: Sequence[Encoding]) -> Batch:
    longest = min(_MOST_TOKENS, max(1, *map(len, encodings)))
    batch = np.zeros((3, len(encodings), longest), dtype=np.int64)
    for row, encoding in enumerate(encodings):
        parts = np.array([encoding.ids, encoding.type_ids, encoding.attention_mask])[:, :longest]
        batch[:, row, : parts.shape[1]] = parts
    return batch
