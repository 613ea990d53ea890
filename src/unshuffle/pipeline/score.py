"""The third stage: a pile into evidence. No other runs a model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from unshuffle.clues import Clues
from unshuffle.core.document import Document
from unshuffle.core.evidence import Evidence
from unshuffle.core.units import Unit, scored_as
from unshuffle.core.watching import warn
from unshuffle.models import loading
from unshuffle.models.calibration import Calibration
from unshuffle.models.language import language_notes
from unshuffle.models.loading import ModelChoice
from unshuffle.pages.mix import ON_DOCUMENTS
from unshuffle.pipeline.group import Pile, group
from unshuffle.pipeline.prepare import Texts, prepare

_CERTAIN = 100.0  # nats: more than a model gives to any join


@dataclass(frozen=True)
class Scored(Pile):
    """All that is needed to arrange, check or explain a pile, as often as wanted."""

    evidence: Evidence  # by number
    notes: Sequence[str]
    calibration: Calibration = field(default_factory=Calibration)
    model_name: str | None = None  # None: no model was needed
    # For each puzzle of several. Without them, `calibration` serves for all.
    calibrations: Sequence[Calibration] = field(default=(), kw_only=True)

    def by_puzzle(self) -> Iterator["Scored"]:
        for turn, puzzle in enumerate(self.stated.puzzles):
            evidence = self.evidence.take(self.numbers_of(puzzle))
            calibration = self.calibrations[turn] if self.calibrations else self.calibration
            yield _scored(self.pile_of(puzzle), evidence, [], calibration, self.model_name)

    @cached_property
    def clues(self) -> Clues:
        return Clues(self.pieces, self.unit, self.evidence)


def score(pile: Pile, model: ModelChoice = None, threads: int | None = None) -> Scored:
    """`threads` is how many cores the model may use; by default, all."""
    if len(pile.stated.puzzles) > 1:
        parts = [score(pile.pile_of(puzzle), model, threads) for puzzle in pile.stated.puzzles]
        return _in_turn(pile, parts)
    shown, unit = pile.filled, scored_as(pile.unit)
    evidence, calibration, name = Evidence.blank(len(shown)), Calibration(), None
    notes: list[str] = []
    if len(shown) > 1:
        loaded = loading.load_model(unit, model, threads, pile.language)
        evidence = loaded.evidence(shown, unit)
        is_laid_out = unit == "page" and any(piece.layout for piece in pile.pieces)
        calibration = ON_DOCUMENTS if is_laid_out else loaded.calibration(unit, len(shown))
        name = loaded.name_for(unit, len(shown))
        notes = language_notes(shown, loaded, pile.language)
    for note in notes:
        warn(note)
    evidence = _with_empty_last(evidence, len(pile.pieces))
    return _scored(pile, evidence, notes, calibration, name)


def unscored(pile: Pile) -> Scored:
    """For a mixed pile, whose documents each have their own evidence."""
    return _scored(pile, Evidence.blank(len(pile.pieces)), [], Calibration(), None)


def _scored(
    pile: Pile, evidence: Evidence, notes: list[str], calibration: Calibration, name: str | None
) -> Scored:
    own = (pile.texts, pile.unit, pile.indices, pile.pieces)
    return Scored(
        *own,
        evidence,
        notes,
        calibration,
        name,
        stated=pile.stated,
        named_language=pile.language,
        is_one_document=pile.is_one_document,
    )


def _in_turn(pile: Pile, parts: Sequence[Scored]) -> Scored:
    """The evidence of each puzzle, in one table that also has each come before the next."""
    whole, done = Evidence.blank(len(pile.pieces)), list[int]()
    for puzzle, part in zip(pile.stated.puzzles, parts, strict=True):
        numbers, own = pile.numbers_of(puzzle), part.evidence
        whole.first[numbers], whole.last[numbers] = own.first, own.last
        whole.before[np.ix_(done, numbers)] = _CERTAIN
        whole.next[np.ix_(done, numbers)] = whole.last[done, None] + own.first
        whole.before[np.ix_(numbers, numbers)] = own.before
        whole.next[np.ix_(numbers, numbers)] = own.next
        done += numbers
    notes = list(dict.fromkeys(note for part in parts for note in part.notes))
    scored = _scored(pile, whole, notes, parts[0].calibration, parts[0].model_name)
    return replace(scored, calibrations=[part.calibration for part in parts])


def score_texts(
    given: Texts | Document,
    unit: Unit | None = None,
    model: ModelChoice = None,
    threads: int | None = None,
    language: str | None = None,
) -> Scored:
    """The first three stages, for callers that have nothing to do between them."""
    return score(group(prepare(given, unit, language)), model, threads)


def _with_empty_last(evidence: Evidence, count: int) -> Evidence:
    """Extend the evidence to `count` pieces, of which the new ones belong at the end, in turn."""
    filled = len(evidence)
    if filled == count:
        return evidence
    whole = Evidence.blank(count)
    whole.before[np.triu_indices(count, 1)] = _CERTAIN
    whole.before[:filled, :filled] = evidence.before
    whole.next[:filled, :filled] = evidence.next
    whole.first[:filled] = whole.next[filled:, :filled] = evidence.first
    whole.last[:filled] = evidence.last
    whole.next[:filled, filled:] = evidence.last[:, None]
    return whole
