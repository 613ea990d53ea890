"""Where people and things appear, and the words around some of their mentions there."""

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
READER_FACTS = 10  # the facts that do not depend on the size of the piece
FACTS = READER_FACTS + 3
READ_MENTIONS = 4  # of each appearance: the first, second, middle and last
_COMMON_WORDS = 1500  # a word this common tells nothing once many pieces have it
_MOST_HOLDERS = 12


class Appearances(NamedTuple):
    """One row for each item in each piece that has it, sorted by item.

    An item is a name, an uncommon word, or two such words together, found in several pieces.
    """

    items: Indices  # numbered from 0, with no gaps
    pieces: Indices
    tokens: Indices  # [appearance, one of READ_MENTIONS]
    facts: Floats  # [appearance, fact]; the first says whether the item is a name
    spoken: Floats  # the share of its mentions that are in speech


class Contexts(NamedTuple):
    """What the mention reader takes."""

    stretches: Indices  # [stretch, token]: all the pieces, with padding between them
    centres: Indices  # where the mentions stand among those tokens
    details: Floats  # [mention, detail]: whether it is in speech, and whether it has a capital
    mentions: Indices  # [appearance, one of READ_MENTIONS], as indices into `centres`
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
    steps = np.stack([0 * counts, counts > 1, counts // 2, counts - 1], axis=1)
    pieces, read = owners[opens].astype(np.int64), tokens[opens[:, None] + steps]
    first, last = read[:, 0], read[:, -1]
    spoken_before = np.concatenate([[0], census.is_spoken[tokens].cumsum()])
    spoken = ((spoken_before[opens + counts] - spoken_before[opens]) / counts).astype(np.float32)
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
    return Appearances(items, pieces, read, np.stack(facts, axis=1, dtype=np.float32), spoken)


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
    is_read = np.zeros(len(numbers), dtype=bool)
    is_read[found.tokens] = True
    details = [census.is_spoken[is_read], words.cases[is_read] != LOWER]
    return Contexts(
        stretches=padded.reshape(-1, STRETCH),
        centres=places[is_read],
        details=np.stack(details, axis=1, dtype=np.float32),
        mentions=(is_read.cumsum() - 1)[found.tokens],
        items=found.items,
        facts=np.column_stack([found.facts[:, :READER_FACTS], found.spoken]),
    )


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
    is_stop = keys[before] == words.key_of(".")
    before -= named & (before > 0) & is_stop & is_title[before - 1]
    paired = is_content[before] | (named & is_title[before])
    paired &= before >= words.bounds[census.owners[tokens]]
    paired &= before < tokens
    pair_codes = (keys[before[paired]] + 1) * len(census.numbers) + keys[tokens[paired]]
    return np.concatenate([tokens, tokens[paired]]), np.concatenate([keys[tokens], pair_codes])
