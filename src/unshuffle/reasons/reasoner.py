"""Gathering and ranking the reasons for a pair."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from numbers import Integral

from unshuffle.core.errors import UnshuffleError
from unshuffle.core.evidence import Evidence
from unshuffle.core.reason import AGAINST, OBSERVED, THIN, Reason
from unshuffle.core.units import scored_as
from unshuffle.core.wording import counted
from unshuffle.models.book.model import read_lexicon
from unshuffle.models.loading import ModelChoice, shipped_folder
from unshuffle.pipeline.score import Scored
from unshuffle.reasons.book.breaks import Breaks
from unshuffle.reasons.book.carried import Carried
from unshuffle.reasons.book.entrances import Entrances
from unshuffle.reasons.key_words import key_word_findings
from unshuffle.reasons.pages import broken_word_reasons, role_reasons
from unshuffle.reasons.people import find_people
from unshuffle.reasons.phrasing import quoted
from unshuffle.reasons.records import EarlyMention, Finding, Person, Reasons
from unshuffle.reasons.shading import Occluder, shades
from unshuffle.reasons.sources import Sources, sources_of
from unshuffle.reasons.verdict import Verdicts
from unshuffle.reasons.vocabulary import Vocabulary
from unshuffle.reasons.years import year_findings

_MOST_SHARED_WORDS = 4
_SHARED_STRENGTH = 1.0


class Reasoner:
    """Explains pairs of some scored pieces. `model` must be the one that scored them.

    Nothing is read until it is asked for, and nothing twice. Threads may share one.
    """

    def __init__(self, scored: Scored, model: ModelChoice = None) -> None:
        self.scored = scored
        self._model = model
        self._unit = scored.unit
        # All the work is in canonical numbers, so that every shuffle gets the same reasons.
        self._canonical = scored.numbers
        self._texts = scored.filled
        self._lock = threading.RLock()
        self._known: dict[tuple[int, int, bool], Reasons] = {}

    def between(self, a: int, b: int, *, shade: bool = True) -> Reasons:
        """The case for and against `b` following `a`, which are numbered as they were given.

        Shading, which only short pieces get, is the one part that runs a model again for each pair.
        """
        check_pair(a, b, len(self._canonical))
        key = self._canonical[a], self._canonical[b], shade and self.can_shade(a, b)
        if key not in self._known:
            with self._lock:
                if key not in self._known:
                    self._known[key] = self._reasons(*key)
        return self._known[key]

    def can_shade(self, a: int, b: int) -> bool:
        a, b = self._canonical[a], self._canonical[b]
        if max(a, b) >= len(self._texts) or self._texts[a] == self._texts[b]:
            return False
        with self._lock:
            return self._occluder is not None and self._occluder.can_shade(a, b)

    def people(self) -> list[Person]:
        """Up to 20 people, the most mentioned first. No model has a say in them."""
        with self._lock:
            return self._people

    def early_mentions(self, order: Sequence[int]) -> list[EarlyMention] | None:
        """The clearest first, if the pieces stand in this order. Only a book model can tell."""
        with self._lock:
            if len(self._texts) < 2 or not self._sources.book:
                return None
            numbers = [n for index in order if (n := self._canonical[index]) < len(self._texts)]
            found = self._entrances.early_mentions(numbers, self._evidence.before)
        index = self.scored.indices
        return [
            replace(x, used_in=index[x.used_in], introduced_in=index[x.introduced_in])
            for x in found
        ]

    def _reasons(self, a: int, b: int, shade: bool) -> Reasons:
        stack = self.scored.clues.stack
        if self._are_copies(a, b):
            return Reasons([Reason("copy", f"These are two copies of one {self._unit}.")])
        clues = self.scored.clues.reasons(a, b)
        is_blank = stack and max(stack.page_of[a], stack.page_of[b]) >= stack.count
        if is_blank or max(a, b) >= len(self._texts):
            blank = Reason(THIN, f"An empty {self._unit} gives the model nothing to read.")
            return Reasons([*clues, blank])
        if stack:
            clues += [*broken_word_reasons(stack, a, b), *role_reasons(stack, a, b)]

        findings, shading = list(self._findings(a, b)), []
        if shade and self._occluder:
            texts, losses = [self._texts[a], self._texts[b]], self._occluder.losses(a, b)
            findings += key_word_findings(texts, losses, self._unit)
            shading = shades(texts, losses)
        ranked = [finding.reason for finding in sorted(findings, key=lambda f: -f.strength)]
        reasons = [*clues, *self._with_verdict(ranked, a, b, is_settled=bool(clues))]
        return Reasons(reasons, shading)

    def _are_copies(self, a: int, b: int) -> bool:
        if stack := self.scored.clues.stack:
            return stack.page_of[a] == stack.page_of[b]
        return max(a, b) < len(self._texts) and self._texts[a] == self._texts[b]

    def _findings(self, a: int, b: int) -> Iterator[Finding]:
        for signal in self._book_signals:
            yield from signal.findings(a, b)
        # Chapters name years in passing, and seldom those in which they are set.
        if any(self._sources) and scored_as(self._unit) != "chapter":
            yield from year_findings(self._texts[a], self._texts[b])
        if self._sources.book:
            return
        if words := self._vocabulary.rare_in_both(a, b, _MOST_SHARED_WORDS):
            kind, text = "shared", f"Both have {quoted(words)}."
            if not self._sources.listwise:
                kind, text = OBSERVED, f"{text} This model does not show whether it used that."
            yield Finding(_SHARED_STRENGTH, Reason(kind, text, words))

    def _with_verdict(self, ranked: list[Reason], a: int, b: int, is_settled: bool) -> list[Reason]:
        """The side that the model takes comes first."""
        contrary = [reason for reason in ranked if reason.kind == AGAINST]
        support = [reason for reason in ranked if reason.kind != AGAINST]
        doubt = self._verdicts.doubt(a, b)
        if doubt and doubt.kind == AGAINST:
            return [doubt, *contrary, *support]
        if doubt:
            return [*support, doubt, *contrary]
        if not (is_settled or any(reason.kind != OBSERVED for reason in support)):
            text = f"The model finds no better {self._unit} to follow the earlier one"
            text += ", but no word or name stands out as the cause." if self._book_signals else "."
            support.insert(0, Reason("fit", text))
        return [*support, *contrary]

    @cached_property
    def _evidence(self) -> Evidence:
        return self.scored.evidence.take(range(len(self._texts)))

    @cached_property
    def _sources(self) -> Sources:
        return sources_of(self._model, self._unit, len(self._texts), self.scored.language)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        if book := self._sources.book:
            return Vocabulary(self._texts, book.lexicon)
        code = self.scored.language
        return Vocabulary(self._texts, read_lexicon(shipped_folder("page", language=code), code))

    @cached_property
    def _entrances(self) -> Entrances:
        assert self._sources.book
        return Entrances(self._vocabulary, self._sources.book.readers, self._unit)

    @cached_property
    def _book_signals(self) -> list[Entrances | Carried | Breaks]:
        if not self._sources.book:
            return []
        vocabulary, readers = self._vocabulary, self._sources.book.readers
        return [
            self._entrances,
            Carried(vocabulary, self._unit),
            Breaks(vocabulary, readers, self._unit),
        ]

    @cached_property
    def _occluder(self) -> Occluder | None:
        listwise = self._sources.listwise
        return Occluder(listwise, self._texts, self._unit) if listwise else None

    @cached_property
    def _verdicts(self) -> Verdicts:
        return Verdicts(self._evidence, self._unit)

    @cached_property
    def _people(self) -> list[Person]:
        return [
            Person(name, [counts[piece] if piece < len(counts) else 0 for piece in self._canonical])
            for name, counts in (find_people(self._vocabulary) if self._texts else [])
        ]


def check_pair(a: object, b: object, count: int) -> None:
    for index in (a, b):
        if (
            not isinstance(index, Integral)
            or isinstance(index, bool)
            or int(index) not in range(count)
        ):
            raise UnshuffleError(
                f"{index!r} is not the index of a piece. With {counted(count, 'piece')}, "
                f"give a whole number that is at least 0 and under {count}."
            )
    if a == b:
        raise UnshuffleError(f"Both indices are {a}. Name two different pieces.")
