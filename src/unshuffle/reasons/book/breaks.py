"""How the end of one piece meets the start of another, by the break reader."""

from collections.abc import Iterator

from unshuffle.core.reason import AGAINST, Reason
from unshuffle.core.units import Unit
from unshuffle.models.book.tables import Readers, break_scores
from unshuffle.reasons.phrasing import bare, first_words, last_words, other_pieces, quote
from unshuffle.reasons.records import Finding
from unshuffle.reasons.rivals import better_followers, better_leaders, standing
from unshuffle.reasons.vocabulary import Vocabulary

_QUOTED_WORDS = 5
_STANDS_OUT = 1.0  # standard deviations
# A page mostly breaks in mid-sentence, where the reader is at its best.
_PAGE_WEIGHT, _OTHER_WEIGHT = 5.0, 0.8


class Breaks:
    def __init__(self, vocabulary: Vocabulary, readers: Readers, unit: Unit) -> None:
        self._scores = break_scores(vocabulary.counts, *readers.read_edges(vocabulary.counts))
        self._texts = vocabulary.texts
        self._unit = unit
        self._most_better = max(2, len(self._texts) // 50)

    def findings(self, a: int, b: int) -> Iterator[Finding]:
        meeting, words = self._meeting(a, b)
        stands = standing(self._scores, a, b)
        strength = abs(stands) * (_PAGE_WEIGHT if self._unit == "page" else _OTHER_WEIGHT)
        better = better_followers(self._scores, a, b)
        rivals = min(better, better_leaders(self._scores, a, b))
        if stands >= _STANDS_OUT and rivals <= self._most_better:
            rank = f"No other {self._unit} picks up from that ending as well."
            if better:
                verb = "picks" if better == 1 else "pick"
                rank = f"But {other_pieces(better, self._unit)} {verb} up from it better."
            yield Finding(strength, Reason("break", f"The wording runs on{meeting}. {rank}", words))
        elif stands <= (0 if self._unit == "page" else -_STANDS_OUT):
            yield Finding(strength, Reason(AGAINST, f"The wording runs badly{meeting}.", words))

    def _meeting(self, a: int, b: int) -> tuple[str, list[str]]:
        if self._unit != "page":
            # Between two sentences the reader goes by all that it reads, not by the nearest words.
            return f" from the close of the earlier {self._unit} into the opening of the later", []
        end = last_words(self._texts[a], _QUOTED_WORDS)
        start = first_words(self._texts[b], _QUOTED_WORDS)
        words = [phrase for phrase in (bare(end), bare(start)) if phrase]
        return f", {quote(f'…{end}')} into {quote(f'{start}…')}", words
