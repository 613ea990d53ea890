"""From people's entries and exits to votes on the order of chapters."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from unshuffle.core.evidence import Weights
from unshuffle.models.kim2022.people import Mention

CLASSES = ("entry", "middle", "exit")
ENTRY, MIDDLE, EXIT = range(3)


class Stay(NamedTuple):
    """A person's first and last mention in one chapter, as indices into the book's mentions."""

    chapter: int
    first: int
    last: int


def stays_of(mentions: Sequence[Mention]) -> list[list[Stay]]:
    """For each person. One who is in a single chapter says nothing of the order."""
    people: dict[str, dict[int, Stay]] = defaultdict(dict)
    for index, (chapter, _, _, person) in enumerate(mentions):
        stay = people[person].get(chapter)
        people[person][chapter] = Stay(chapter, stay.first if stay else index, index)
    return [list(own.values()) for own in people.values() if len(own) > 1]


def scored_mentions(people: Sequence[Sequence[Stay]]) -> list[int]:
    return sorted({index for own in people for stay in own for index in (stay.first, stay.last)})


def vote_shares(
    people: Sequence[Sequence[Stay]], chances: Weights, count: int, splits_votes: bool = False
) -> Weights:
    """[i, j]: the share of the pair's votes that put i before j.

    `chances` has a row for each of the `scored_mentions`, and a column for each class. In the
    paper, a person's likeliest entry and exit take all the votes. Split, they go by the chances.
    """

    def portions(rows: list[int], column: int) -> Weights:
        own: Weights = chances[rows, column]
        if splits_votes:
            return own / max(float(own.sum()), 1e-30)
        return np.where(np.arange(len(own)) == own.argmax(), 1.0, 0.0)

    row = {index: row for row, index in enumerate(scored_mentions(people))}
    votes = np.zeros((count, count))
    for own in people:
        chapters = [stay.chapter for stay in own]
        entries = portions([row[stay.first] for stay in own], ENTRY)
        exits = portions([row[stay.last] for stay in own], EXIT)
        votes[np.ix_(chapters, chapters)] += entries[:, None] + exits
    np.fill_diagonal(votes, 0)
    # A pair with less than one whole vote has less weight.
    shares: Weights = votes / np.maximum(votes + votes.T, 1)
    return shares
