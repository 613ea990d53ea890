"""Where people and things appear, and the words around their first and last mention there."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unshuffle.models.book.census import FUNCTION_WORDS, Census, Floats
from unshuffle.models.book.words import CASES, LOWER, PADDING

Indices = NDArray[np.int64]

REACH = 9  # tokens on either side of a mention that are read in order
STRETCH = 16  # tokens in each of the bags of words that tell of the wider scene
STRETCH_REACH = 3
CONTEXT_WORDS = 3000
_SPREAD_EDGES = (2, 3, 5, 10)
# Names and rarer words are known only by their case, and by how many pieces have them.
CONTEXT_NUMBERS = CONTEXT_WORDS + 2 * CASES * (len(_SPREAD_EDGES) + 1)
ITEM_FACTS = 8  # the facts that do not depend on the size of the piece
FACTS = ITEM_FACTS + 5
_COMMON_WORDS = 1500  # a word this common tells nothing once many pieces have it
_MOST_HOLDERS = 12


class Appearances(NamedTuple):
    """One row for each item in each piece that has it, sorted by item.

    An item is a name, an uncommon word, or two such words together, found in several pieces.
    """

    items: Indices  # numbered from 0, with no gaps
    pieces: Indices
    first_tokens: Indices
    last_tokens: Indices
    facts: Floats  # [appearance, fact]; the first says whether the item is a name


class Contexts(NamedTuple):
    """What the mention reader takes."""

    stretches: Indices  # [stretch, token]: all the pieces, with padding between them
    centres: Indices  # where the mentions stand among those tokens
    first: Indices  # each appearance's first mention, as an index into `centres`
    last: Indices
    items: Indices
    facts: Floats


def find_appearances(census: Census) -> Appearances:
    tokens, codes = _mentions(census)
    by_item = np.argsort(codes, kind="stable")
    tokens, codes = tokens[by_item], codes[by_item]
    owners = census.owners[tokens]
    opens = np.flatnonzero((np.diff(codes, prepend=-1) != 0) | (np.diff(owners, prepend=-1) != 0))
    counts = np.diff(opens, append=len(tokens))
    _, items, holders = np.unique(codes[opens], return_inverse=True, return_counts=True)

    keys = census.words.keys[tokens[opens]]
    is_pair = codes[opens] >= len(census.numbers)
    is_rare = is_pair | (census.numbers[keys] > _COMMON_WORDS)
    limit = np.where(is_rare, max(_MOST_HOLDERS, len(census) // 20), _MOST_HOLDERS // 2)
    kept = (holders[items] >= 2) & (census.is_name[keys] | (holders[items] <= limit))

    opens, counts, keys, is_pair = opens[kept], counts[kept], keys[kept], is_pair[kept]
    _, items, holders = np.unique(items[kept], return_inverse=True, return_counts=True)
    pieces, first, last = owners[opens].astype(np.int64), tokens[opens], tokens[opens + counts - 1]
    start, end = census.words.bounds[pieces], census.words.bounds[pieces + 1]
    totals = np.bincount(items, counts)[items]
    facts = [
        census.is_name[keys],
        is_pair,
        np.log(census.numbers[keys]) - 8,
        np.log(counts),
        np.log(totals) / 2,
        np.log(counts * holders[items] / totals),
        np.log(holders[items] / 3),
        2 * holders[items] / len(census),
        2 * (first - start) / (end - start) - 1,
        2 * (last - start) / (end - start) - 1,
        np.log1p((first - start) / 8) / 2 - 2,
        np.log1p((end - last) / 8) / 2 - 2,
        np.log(end - start) / 2 - 3.5,
    ]
    return Appearances(items, pieces, first, last, np.stack(facts, axis=1, dtype=np.float32))


def gather_contexts(census: Census, found: Appearances) -> Contexts:
    words = census.words
    is_known = (census.numbers < CONTEXT_WORDS) & ~census.is_name
    kinds = CONTEXT_WORDS + CASES * (
        2 * np.digitize(census.holders, _SPREAD_EDGES) + census.is_name
    )
    numbers = np.where(is_known, census.numbers, kinds)[words.keys]
    numbers += words.cases * ~is_known[words.keys]

    # Each piece starts a new stretch, and no mention's reach crosses the padding to another.
    lengths = np.diff(words.bounds)
    starts = STRETCH * np.cumsum([STRETCH_REACH, *(lengths // STRETCH + 1 + STRETCH_REACH)])
    places = np.arange(len(numbers)) + np.repeat(starts[:-1] - words.bounds[:-1], lengths)
    padded = np.full(starts[-1], PADDING)
    padded[places] = numbers
    mentions, index = np.unique([found.first_tokens, found.last_tokens], return_inverse=True)
    first, last = index.reshape(2, -1)
    facts = np.ascontiguousarray(found.facts[:, :ITEM_FACTS])
    return Contexts(padded.reshape(-1, STRETCH), places[mentions], first, last, found.items, facts)


def _mentions(census: Census) -> tuple[Indices, Indices]:
    """The token at which each mention ends, and a code for what it mentions."""
    words = census.words
    keys = words.keys.astype(np.int64)
    is_content = census.numbers[keys] > FUNCTION_WORDS
    is_title = ~is_content & (words.cases != LOWER)
    tokens = np.flatnonzero(is_content)

    # The word before, stepping over the stop in "Mrs. Gray", who is not "Mr. Gray".
    before = np.maximum(tokens - 1, 0)
    named = census.is_name[keys[tokens]]
    is_stop = np.array([spelling == "." for spelling in words.spellings])
    before -= named & (before > 0) & is_stop[keys[before]] & is_title[before - 1]
    paired = is_content[before] | (named & is_title[before])
    paired &= before >= words.bounds[census.owners[tokens]]
    paired &= before < tokens
    pair_codes = (keys[before[paired]] + 1) * len(census.numbers) + keys[tokens[paired]]
    return np.concatenate([tokens, tokens[paired]]), np.concatenate([keys[tokens], pair_codes])
