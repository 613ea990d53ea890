"""The paper's four signals for one book, and its ways to mix them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any

import numpy as np
from scipy.special import softmax

from unshuffle.core.evidence import Evidence, Weights
from unshuffle.models.kim2022.batches import Network
from unshuffle.models.kim2022.characters import scored_mentions, stays_of, vote_shares
from unshuffle.models.kim2022.people import Mention
from unshuffle.models.kim2022.text_windows import TextWindows
from unshuffle.models.kim2022.topic import topic_overlap
from unshuffle.models.kim2022.windows import Windows

CLASSIFIERS = {"character": 3, "first": 2, "last": 2, "boundary": 2}  # with their classes
BEST_SHARE = 0.75  # the paper's c, in both of its mixes

_RANDOM_ORDERS = 100


@dataclass(frozen=True)
class Signals:
    mentions: Weights  # [scored mention, class]
    character: Weights  # [i, j]: the share of votes for i before j
    first: Weights
    last: Weights
    boundary: Weights  # [i, j]: the chance that j follows i directly
    topic: Weights

    def characters(self) -> Evidence:
        """The most weight on forward edges is the least on backward ones."""
        return replace(Evidence.blank(len(self.first)), before=self.character)

    def boundaries(self) -> Evidence:
        return replace(Evidence.blank(len(self.first)), next=self.boundary)

    def path(self, share: float) -> Evidence:
        """`share` of the boundaries with first and last (the paper's B), and the rest topic."""
        ends = replace(self.boundaries(), first=self.first, last=self.last)
        topic = replace(Evidence.blank(len(self.first)), next=self.topic)
        return share * ends + (1 - share) * topic

    def mix(self, share: float) -> Evidence:
        """`share` of the characters' z-score, and the rest that of the best path weights (BT)."""
        return share * _in_z(self.characters()) + (1 - share) * _in_z(self.path(BEST_SHARE))


def read_signals(
    windows: Windows | TextWindows,
    networks: Mapping[str, Network],
    chapters: Sequence[str],
    mentions: Sequence[Mention],
    splits_votes: bool,
) -> Signals:
    count, people = len(chapters), stays_of(mentions)
    book, each_chapter = windows.of(chapters, mentions), [(a, a) for a in range(count)]
    candidates = {
        "character": [(index, index) for index in scored_mentions(people)],
        "first": each_chapter,
        "last": each_chapter,
        "boundary": list(permutations(range(count), 2)),
    }

    def read(name: str) -> Weights:
        found, size = [np.zeros((0, CLASSIFIERS[name]))], windows.windows_a_batch
        for start in range(0, len(candidates[name]), size):
            own: list[Any] = [
                book.window(name, a, b) for a, b in candidates[name][start : start + size]
            ]
            found.append(softmax(networks[name](windows.pack(own))[0], axis=1))
        return np.concatenate(found)

    chances = {name: read(name) for name in CLASSIFIERS}
    boundary = np.zeros((count, count))
    boundary[~np.eye(count, dtype=bool)] = chances["boundary"][:, 1]
    return Signals(
        mentions=chances["character"],
        character=vote_shares(people, chances["character"], count, splits_votes),
        first=chances["first"][:, 1],
        last=chances["last"][:, 1],
        boundary=boundary,
        topic=topic_overlap(chapters),
    )


def random_scores(evidence: Evidence) -> Weights:
    random = np.random.default_rng(0)
    orders = (random.permutation(len(evidence)).tolist() for _ in range(_RANDOM_ORDERS))
    return np.array([evidence.score(order) for order in orders])


def _in_z(evidence: Evidence) -> Evidence:
    """Scaled to the spread of random orders. A z-score's shift is the same for every order."""
    spread = float(random_scores(evidence).std())
    return (1 / spread if spread > 1e-9 else 0.0) * evidence
