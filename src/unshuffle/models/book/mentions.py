"""Where people and things appear, and the words around some of their mentions there."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unshuffle.models.book.counts import Floats, WordCounts
from unshuffle.models.book.settings import BookSettings
from unshuffle.models.book.words import CASES, LOWER, PADDING

Indices = NDArray[np.int64]

READER_FACTS = 10  # the facts that do not depend on the size of the piece
FACTS = READER_FACTS + 3
READ_MENTIONS = 4  # of each appearance: the first, second, middle and last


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


def find_appearances(counts: WordCounts) -> Appearances:
    tokens, codes = _mentions(counts)
    by_item = np.argsort(codes, kind="stable")
    tokens, codes = tokens[by_item], codes[by_item]
    owners = counts.owners[tokens]
    opens = np.flatnonzero((np.diff(codes, prepend=-1) != 0) | (np.diff(owners, prepend=-1) != 0))
    uses = np.diff(opens, append=len(tokens))
    _, items, holders = np.unique(codes[opens], return_inverse=True, return_counts=True)

    keys = counts.words.keys[tokens[opens]]
    is_pair = codes[opens] >= len(counts.numbers)
    is_rare = is_pair | (counts.numbers[keys] > counts.settings.common_words)
    most = counts.settings.most_holders
    limit = np.where(is_rare, max(most, len(counts) // 20), most // 2)
    kept = (holders[items] >= 2) & (counts.is_name[keys] | (holders[items] <= limit))

    opens, uses, keys, is_pair = opens[kept], uses[kept], keys[kept], is_pair[kept]
    _, items, holders = np.unique(items[kept], return_inverse=True, return_counts=True)
    steps = np.stack([0 * uses, uses > 1, uses // 2, uses - 1], axis=1)
    pieces, read = owners[opens].astype(np.int64), tokens[opens[:, None] + steps]
    first, last = read[:, 0], read[:, -1]
    spoken_before = np.concatenate([[0], counts.is_spoken[tokens].cumsum()])
    spoken = ((spoken_before[opens + uses] - spoken_before[opens]) / uses).astype(np.float32)
    start, end = counts.words.bounds[pieces], counts.words.bounds[pieces + 1]
    totals = np.bincount(items, uses)[items]
    facts = [
        counts.is_name[keys],
        is_pair,
        np.log(counts.numbers[keys]) - 8,
        np.log(uses),
        np.log(totals) / 2,
        np.log(uses * holders[items] / totals),
        np.log(holders[items] / 3),
        2 * holders[items] / len(counts),
        2 * (first - start) / (end - start) - 1,
        2 * (last - start) / (end - start) - 1,
        np.log1p((first - start) / 8) / 2 - 2,
        np.log1p((end - last) / 8) / 2 - 2,
        np.log(end - start) / 2 - 3.5,
    ]
    return Appearances(items, pieces, read, np.stack(facts, axis=1, dtype=np.float32), spoken)


def context_numbers(settings: BookSettings) -> int:
    """How many numbers `gather_contexts` may give a token."""
    return settings.context_words + 2 * CASES * (len(settings.holder_bands) + 1)


def gather_contexts(counts: WordCounts, found: Appearances) -> Contexts:
    words, settings = counts.words, counts.settings
    is_known = (counts.rows < settings.context_words) & ~counts.is_name
    bands = np.digitize(counts.holders, settings.holder_bands)
    kinds = settings.context_words + CASES * (2 * bands + counts.is_name)
    numbers = np.where(is_known, counts.rows, kinds)[words.keys]
    numbers += words.cases * ~is_known[words.keys]

    # Each piece starts a new stretch, and no mention's reach crosses the padding to another.
    lengths, stretch, reach = np.diff(words.bounds), settings.stretch, settings.stretch_reach
    starts = stretch * np.cumsum([reach, *(lengths // stretch + 1 + reach)])
    places = np.arange(len(numbers)) + np.repeat(starts[:-1] - words.bounds[:-1], lengths)
    padded = np.full(starts[-1], PADDING)
    padded[places] = numbers
    is_read = np.zeros(len(numbers), dtype=bool)
    is_read[found.tokens] = True
    details = [counts.is_spoken[is_read], words.cases[is_read] != LOWER]
    return Contexts(
        stretches=padded.reshape(-1, stretch),
        centres=places[is_read],
        details=np.stack(details, axis=1, dtype=np.float32),
        mentions=(is_read.cumsum() - 1)[found.tokens],
        items=found.items,
        facts=np.column_stack([found.facts[:, :READER_FACTS], found.spoken]),
    )


def _mentions(counts: WordCounts) -> tuple[Indices, Indices]:
    """The token at which each mention ends, and a code for what it mentions."""
    words = counts.words
    keys = words.keys.astype(np.int64)
    is_content = counts.is_content[keys]
    is_title = ~is_content & (words.cases != LOWER)
    tokens = np.flatnonzero(is_content)

    # The word before, stepping over the stop in "Mrs. Gray", who is not "Mr. Gray".
    before = np.maximum(tokens - 1, 0)
    named = counts.is_name[keys[tokens]]
    is_stop = keys[before] == words.key_of(".")
    before -= named & (before > 0) & is_stop & is_title[before - 1]
    paired = is_content[before] | (named & is_title[before])
    paired &= before >= words.bounds[counts.owners[tokens]]
    paired &= before < tokens
    pair_codes = (keys[before[paired]] + 1) * len(counts.numbers) + keys[tokens[paired]]
    return np.concatenate([tokens, tokens[paired]]), np.concatenate([keys[tokens], pair_codes])
