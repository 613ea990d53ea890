"""Sorting a mixed pile into its documents, without being told how many there are.

One network gives the odds that two pieces are of one document, and the surest pairs make fragments.
A second, which also sees whether page numbers collide and what else a group might join, merges
them while that is likely enough. Pieces that fit poorly are then set loose, and gathered again.
"""

from collections.abc import Sequence, Set
from typing import cast

import numpy as np

from unshuffle.core.cancelling import checkpoint
from unshuffle.core.pieces import Piece
from unshuffle.core.units import Unit, scored_as
from unshuffle.pages.copies import is_blank
from unshuffle.separation.likeness import Floats, Likeness
from unshuffle.separation.merging import Groups, fragments, loosened, pair_odds, settled
from unshuffle.separation.network import Kind, Network, shipped
from unshuffle.separation.traits import Traits, traits_of

_GLANCE = 40  # pieces, which are enough to see that a pile is mixed
_GLANCE_AT_CHAPTERS = 16
_FEWEST_IN_SIGHT = 3  # pieces of each of two documents
# Log odds. A document cut in two is the commoner fault, since its parts may differ in every way.
_APART, _PLAINLY_APART = -1.5, -3.5
_GAP = 3.0  # against two runs of page numbers that lie far apart, as papers' do in a journal
_TURN = 1.0  # for each time that the numbers of two groups take turns


def find_documents(
    pieces: Sequence[Piece], unit: Unit, joined: Sequence[Sequence[int]] = ()
) -> list[list[int]]:
    """The pieces of each document, the longest first. Those of each list in `joined` share one."""
    if len(pieces) < 2:
        return [[0]] * len(pieces)
    kind = _kind_of(pieces, unit)
    likeness = likeness_of([traits_of(piece) for piece in pieces], kind)
    blank = {number for number, piece in enumerate(pieces) if is_blank(piece)}
    documents, _ = gather(likeness, *shipped(kind), joined, blank)
    return sorted(map(sorted, documents), key=lambda own: (-len(own), own))


def looks_mixed(pieces: Sequence[Piece], unit: Unit) -> bool:
    """Whether a glance shows two documents that are plainly apart. Sentences show too little."""
    most = _GLANCE_AT_CHAPTERS if scored_as(unit) == "chapter" else _GLANCE
    shown = [piece for piece in pieces[:most] if piece.text]
    if len(shown) < 2 * _FEWEST_IN_SIGHT or unit == "sentence":
        return False
    kind = _kind_of(shown, unit)
    return are_apart(*gather(likeness_of([traits_of(x) for x in shown], kind), *shipped(kind)))


def are_apart(documents: Sequence[Sequence[int]], odds: Floats) -> bool:
    large = [number for number, own in enumerate(documents) if len(own) >= _FEWEST_IN_SIGHT]
    return bool((odds[np.ix_(large, large)] < _PLAINLY_APART).any())


def likeness_of(traits: Sequence[Traits], kind: Kind) -> Likeness:
    is_printed = kind in ("print", "scan")
    return Likeness(traits, is_paged=is_printed or kind == "page", is_printed=is_printed)


def gather(
    likeness: Likeness,
    of_pairs: Network,
    of_groups: Network,
    joined: Sequence[Sequence[int]] = (),
    blank: Set[int] = frozenset(),
) -> tuple[list[list[int]], Floats]:
    """The documents, and the log odds that each two are one after all."""
    pairs = pair_odds(likeness, of_pairs)
    found = _merged(Groups(likeness, pairs, fragments(pairs, joined)), of_groups, blank)
    # A cover is more like other covers than like its own pages, until those have been gathered.
    loose = loosened(pairs, found[0], joined)
    if len(loose) > len(found[0]):
        found = _merged(Groups(likeness, pairs, loose), of_groups, blank)
    if not likeness.is_paged:  # by their words alone, single pairs show too little
        return found
    documents = settled(pairs, found[0], joined)
    kept = [number for number, own in enumerate(documents) if own]
    return [documents[number] for number in kept], found[1][np.ix_(kept, kept)]


def _merged(groups: Groups, network: Network, blank: Set[int]) -> tuple[list[list[int]], Floats]:
    while len(groups.members) > 1:
        checkpoint()
        candidates, features = groups.features()
        odds = network(features) - _GAP * groups.leave_gaps(candidates)
        if odds.max() <= _APART:  # any earlier, the fragments of two documents would take turns too
            odds += _TURN * groups.interleave(candidates)
        if odds.max() <= _APART:
            # Blank pages make no document, so they go where they fit least badly.
            strays = {n for n, own in enumerate(groups.members) if blank >= set(own)}
            if not strays:
                table = np.zeros((len(groups.members),) * 2, np.float32)
                table[tuple(np.transpose(candidates))] = odds
                return groups.members, table + table.T
            odds[[strays.isdisjoint(pair) for pair in candidates]] = -np.inf
        groups.merge(*candidates[odds.argmax()])
    return groups.members, np.zeros((1, 1), np.float32)


def _kind_of(pieces: Sequence[Piece], unit: Unit) -> Kind:
    layouts = [piece.layout for piece in pieces if piece.layout]
    if unit != "page" or 2 * len(layouts) <= len(pieces):
        return cast(Kind, scored_as(unit))
    return "scan" if 2 * sum(layout.scanned for layout in layouts) > len(layouts) else "print"
