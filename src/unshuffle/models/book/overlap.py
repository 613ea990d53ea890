"""What two pieces share: topic as a whole, and wording where one ends and the other starts."""

import numpy as np

from unshuffle.models.book.census import Census, Floats

EDGE_WIDTHS = (30, 120, 450, 1600)  # tokens
_SCENE_WIDTH = 450
_PHRASE_LENGTHS = (2, 4)
_MOST_PHRASE_HOLDERS = 3

TOPIC_TABLES = 2 + len(_PHRASE_LENGTHS)
EDGE_TABLES = 2 * (len(EDGE_WIDTHS) + 2)


def overlap_tables(census: Census) -> Floats:
    """[table, piece, piece]: the topic tables, then the edge tables."""
    topic, edge = [], []
    for kind in (census.is_name, ~census.is_name):
        bags = Bags(census, kind)
        whole = bags.of(slice(None))
        topic.append(whole @ whole.T)
        for width in EDGE_WIDTHS:
            ends, starts = bags.of(census.near_end(width)), bags.of(census.near_start(width))
            edge.append(ends @ starts.T)
            if width == _SCENE_WIDTH:
                edge += [ends @ whole.T, whole @ starts.T]
    topic += [_shared_phrases(census, length) for length in _PHRASE_LENGTHS]
    tables = np.stack(topic + edge, dtype=np.float32)
    tables[:, np.arange(len(census)), np.arange(len(census))] = 0
    return tables


class Bags:
    """Tf-idf rows over those words of one kind that several pieces use."""

    def __init__(self, census: Census, kind: np.ndarray) -> None:
        shared = np.flatnonzero(kind & (census.holders >= 2))
        self._census = census
        self._columns = np.full(len(kind), -1, dtype=np.int32)
        self._columns[shared] = np.arange(len(shared))
        # A word that is common in the language says little, however few of these pieces have it.
        uncommon = np.clip(np.log(census.numbers[shared] / 10) / 5, 0, 1)
        rarity = np.log((len(census) + 2) / census.holders[shared])
        self._weights = (rarity * uncommon).astype(np.float32)

    def of(self, tokens: np.ndarray | slice) -> Floats:
        return self._weighted(self._census.count(tokens, self._columns, len(self._weights)))

    def shares(self, left: slice, right: slice) -> Floats:
        """For each spelling, what it adds to the overlap of these two runs of tokens."""
        has_column = self._columns >= 0
        keys = self._census.words.keys
        counts = [np.bincount(keys[run], minlength=len(has_column)) for run in (left, right)]
        rows = self._weighted(np.array(counts, dtype=np.float32)[:, has_column])
        shares = np.zeros(len(has_column), dtype=np.float32)
        shares[has_column] = rows[0] * rows[1]
        return shares

    def _weighted(self, counts: Floats) -> Floats:
        rows = np.sqrt(counts)
        rows *= self._weights
        rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows) + 4)[:, None]
        return rows


def _shared_phrases(census: Census, length: int) -> Floats:
    """How many runs of `length` tokens are found in both pieces and in almost no other."""
    keys, owners, count = census.words.keys.astype(np.uint64), census.owners, len(census)
    runs = max(len(keys) - length + 1, 0)
    codes = np.zeros(runs, dtype=np.uint64)
    for offset in range(length):
        codes = (codes + keys[offset : offset + runs]) * np.uint64(0x9E3779B97F4A7C15)
    # A run across two pieces would give away that they were neighbours in the input.
    inside = owners[:runs] == owners[length - 1 : length - 1 + runs]
    owner_bits = np.uint64(count.bit_length())
    held = np.sort(codes[inside] >> owner_bits << owner_bits | owners[:runs][inside].astype("u8"))
    held = held[np.diff(held, prepend=~held[:1]) != 0]
    phrases = held >> owner_bits
    pieces = (held - (phrases << owner_bits)).astype(np.int64)
    _, sizes = np.unique(phrases, return_counts=True)
    holders = np.repeat(sizes, sizes)

    table = np.zeros(count * count)
    for gap in range(1, _MOST_PHRASE_HOLDERS):
        both = (phrases[gap:] == phrases[:-gap]) & (holders[gap:] <= _MOST_PHRASE_HOLDERS)
        cells = pieces[gap:][both] * count + pieces[:-gap][both]
        table += np.bincount(cells, 1 / (holders[gap:][both] - 1), count * count)
    square = table.reshape(count, count)
    scale = np.sqrt(np.diff(census.words.bounds) + 20)
    shares: Floats = (10 * (square + square.T) / np.outer(scale, scale)).astype(np.float32)
    return shares
