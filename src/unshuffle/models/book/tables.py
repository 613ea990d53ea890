"""Everything that the whole-book network is given, computed alike in training and in use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from unshuffle.models.book.counts import Floats, WordCounts
from unshuffle.models.book.mentions import FACTS, Indices, find_appearances, gather_contexts
from unshuffle.models.book.overlap import EDGE_TABLES, TOPIC_TABLES, overlap_tables
from unshuffle.models.book.own_breaks import own_break_scores, own_phrase_scores
from unshuffle.models.book.pauses import PAUSE_FACTS, pause_facts
from unshuffle.models.book.positions import TARGETS, VIEWS, predict_positions
from unshuffle.models.book.scenes import Scenes
from unshuffle.models.book.words import break_inputs, edges
from unshuffle.models.years import YEAR, YEAR_TABLES, year_tables

Network = Callable[..., Sequence[Floats]]

BREAK_TABLES = 2
PAIR_TABLES = TOPIC_TABLES + EDGE_TABLES + BREAK_TABLES + YEAR_TABLES
POSITION_FACTS = len(VIEWS) * len(TARGETS)
PIECE_FACTS = POSITION_FACTS + 8
APPEARANCE_FACTS = FACTS + 5
_CHAPTER_FACTS = 3
_PIECES_READ_TOGETHER = 128


class Tables(NamedTuple):
    """Chapters have the scene tables too, and more facts about each appearance."""

    pairs: Floats  # [table, piece, piece]: topic, edge wording, the break reader's scores, years
    piece_facts: Floats  # [piece, fact]: the position regressions, then counts
    appearance_facts: Floats  # [appearance, fact]: counts, then the mention reader's verdicts
    items: Indices
    pieces: Indices

    @property
    def breaks(self) -> Floats:
        scores: Floats = self.pairs[TOPIC_TABLES + EDGE_TABLES]
        return scores


@dataclass(frozen=True)
class Readers:
    """The two networks that read words, as functions from arrays to arrays."""

    breaks: Network
    mentions: Network

    def read_edges(self, counts: WordCounts) -> tuple[Floats, Floats]:
        """A vector for each piece's start and one for its end."""
        words = counts.written
        sides = edges(words, counts.settings.break_width)
        inputs = [each for tokens in sides for each in break_inputs(words, tokens, counts.lexicon)]
        parts = [
            self.breaks(*(array[start : start + _PIECES_READ_TOGETHER] for array in inputs))
            for start in range(0, len(words), _PIECES_READ_TOGETHER)
        ]
        starts, ends = (np.concatenate(vectors) for vectors in zip(*parts, strict=True))
        return starts, ends


class ChapterReaders(NamedTuple):
    """Of no use for shorter pieces, which hold no scenes and may be from anywhere in a book."""

    positions: Floats  # the regressions' weights
    scenes: Scenes


def build_tables(
    counts: WordCounts,
    readers: Readers,
    chapters: ChapterReaders | None,
    read_edges: tuple[Floats, Floats] | None = None,  # if they have been read already
) -> Tables:
    starts, ends = read_edges or readers.read_edges(counts)
    breaks = _break_tables(break_scores(counts, starts, ends))
    pairs = [overlap_tables(counts), breaks, _year_tables(counts)]
    placed = np.zeros((len(counts), POSITION_FACTS), dtype=np.float32)
    if chapters:
        pairs.append(chapters.scenes.tables(counts))
        placed = predict_positions(chapters.positions, counts, starts, ends)
    piece_facts = np.hstack([placed, _piece_counts(counts)], dtype=np.float32)
    facts, items, pieces = _appearances(counts, readers)
    if not chapters:
        facts = np.ascontiguousarray(facts[:, :APPEARANCE_FACTS])
    return Tables(np.concatenate(pairs), piece_facts, facts, items, pieces)


def with_pauses(tables: Tables, counts: WordCounts) -> Tables:
    """For pages. These facts take the place of the positions, which only chapters have."""
    if counts.settings.tells_pauses:
        tables.piece_facts[:, :PAUSE_FACTS] = pause_facts(counts.words)
    return tables


def _appearances(counts: WordCounts, readers: Readers) -> tuple[Floats, Indices, Indices]:
    found = find_appearances(counts)
    if len(found.items) == 0:
        # One row of nothing, as the networks cannot take an empty array.
        none = np.zeros(1, dtype=np.int64)
        return np.zeros((1, APPEARANCE_FACTS + _CHAPTER_FACTS), np.float32), none, none
    (verdicts,) = readers.mentions(*gather_contexts(counts, found))
    holders = np.bincount(found.items)[found.items, None]
    doors = verdicts[:, :2]
    by_chance = 1 / holders
    read = [3 * (np.exp(doors) - by_chance), (doors - np.log(by_chance)).clip(-4), verdicts[:, 2:]]
    facts = np.column_stack([found.facts, *read, found.spoken]).astype(np.float32)
    return facts, found.items, found.pieces


def break_scores(counts: WordCounts, starts: Floats, ends: Floats) -> Floats:
    """[i, j]: how well j's start reads after i's end. Takes the break reader's vectors."""
    scores = ends @ starts.T
    if share := counts.lexicon.phrase_share:
        scores += share * (own_phrase_scores(counts.written) - scores)
    if not counts.lexicon.is_slight:
        return scores
    reader, own = counts.settings.unseen_weights
    mixed: Floats = reader * scores + own * own_break_scores(counts.written)
    return mixed


def _break_tables(scores: Floats) -> Floats:
    """How well each break reads: by itself, and among the rivals for its end and its start."""
    np.fill_diagonal(scores, -np.inf)
    rivals = sum(np.logaddexp.reduce(scores, axis=axis, keepdims=True) for axis in (0, 1)) / 2
    tables = np.stack([scores, scores - rivals + np.log(len(scores) - 1)], dtype=np.float32)
    scaled: Floats = np.where(np.isfinite(scores), np.maximum(tables, -12) / 3, 0)
    return scaled


def _year_tables(counts: WordCounts) -> Floats:
    words = counts.words
    values = np.array([int(s) if s.isdigit() and YEAR.match(s) else 0 for s in words.spellings])
    years = np.split(values[words.keys], words.bounds[1:-1])
    return year_tables([told[told > 0].tolist() for told in years])


def _piece_counts(counts: WordCounts) -> Floats:
    words, count = counts.words, len(counts)
    lengths = np.diff(words.bounds) + 1
    is_quote = np.array([spelling in ("“", "‘") for spelling in words.spellings])
    kinds = [counts.is_name, counts.holders == 1, counts.is_name & (counts.holders == 1), is_quote]
    shares = [np.bincount(counts.owners, kind[words.keys], count) / lengths for kind in kinds]
    compared = np.log(np.stack([lengths, *(share + 0.002 for share in shares)], axis=1))
    whole_set = [np.log(count / 24), np.log(lengths.mean()) / 2 - 3.5, 6 / count]
    facts: Floats = np.hstack([compared - compared.mean(axis=0), np.tile(whole_set, (count, 1))])
    return facts
