"""The whole-book model, for one unit of a user's texts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from unshuffle.core.errors import UnshuffleError
from unshuffle.core.units import Unit
from unshuffle.models.book import model as files
from unshuffle.models.book.tables import Tables
from unshuffle.models.book.words import Lexicon
from unshuffle.research.corpora.documents import Text, even_cuts
from unshuffle.research.training.book import train as stages
from unshuffle.research.training.book.books import (
    FEWEST_TOKENS,
    FOLDS,
    Book,
    read_books,
)
from unshuffle.research.training.book.breaks import TOKENS_A_STEP, for_lexicon, old_rows
from unshuffle.research.training.book.examples import Examples
from unshuffle.research.training.languages.glossing import Glosser
from unshuffle.research.training.loop import Start
from unshuffle.research.training.own.holding_out import sets_of
from unshuffle.research.training.own.lexicon import new_lexicon
from unshuffle.research.training.own.parent import Parent
from unshuffle.research.training.recovering import (
    recover_breaks,
    recover_ensemble,
    recover_mentions,
)
from unshuffle.research.training.run import Run, growing
from unshuffle.research.training.weight_index import copy_graphs

_MOST_PIECES = 150  # of a text at once, as counting who holds each word costs pieces times words
_MOST_PASSES = 3  # of the break reader over a new language, whatever the effort
_GENTLE = 0.15  # the pace for weights that already suit the text
_NEW_NETWORK_STEPS = 2  # times those of an adapted one


def copy_book_model(parent: Parent, unit: Unit, folder: Path) -> None:
    stages.write_lexicon(parent.lexicon, folder)
    network = parent.part("book", unit) / files.NETWORKS[unit]
    copy_graphs([parent.book / files.BREAKS, parent.book / files.MENTIONS, network], folder)


@dataclass(frozen=True)
class BookTraining:
    run: Run
    unit: Unit
    texts: Sequence[Text]
    parent: Parent | None
    is_foreign: bool  # to the parent, which then lends its weights but not its lexicon
    is_cut: bool  # into stretches, as there were too few whole texts to hold some out
    glosser: Glosser | None

    def train(self) -> None:
        runs = (
            (text.author, pieces)
            for text in self.texts
            for pieces in even_cuts(text.pieces, _MOST_PIECES)
        )
        books = [b for b in read_books(runs, self.run.checkpoint("words")) if len(b.words) > 1]
        like = self.parent or Parent()
        is_new = self.is_foreign or not self.parent
        lexicon = new_lexicon(books, like, self.glosser) if is_new else like.lexicon
        stages.write_lexicon(lexicon, self.run.output)
        self._train_breaks(books, lexicon)
        mentions = self._train_mentions(books, lexicon)
        if self._keeps_networks:
            return self._keep_networks()
        readers = stages.readers_of_folds(self.run, mentions)
        self._train_pair_network(self._tables(books, Examples(lexicon, readers, self.run.seed)))

    @property
    def _kin(self) -> Parent | None:
        """The parent, if its readers suit the texts, as those that read glosses always do."""
        has_glosses = self.parent and self.parent.has_glosses
        return None if self.is_foreign and not has_glosses else self.parent

    @property
    def _chapter_kin(self) -> Path | None:
        """That parent's folder, if it has readers for chapters."""
        kin = self._kin
        return kin.book if kin and kin.book == kin.part("book", "chapter") else None

    @property
    def _keeps_networks(self) -> bool:
        """They weigh the readers' verdicts alike in any language, and a few books wear that away.

        Stretches do most harm: they teach that any chapter may open a book, or close it.
        """
        if not self._chapter_kin or self.unit not in ("chapter", "page"):
            return False
        return self.is_foreign or (self.unit == "chapter" and self.is_cut)

    def _keep_networks(self) -> None:
        """A new language is thus learnt for chapters and pages at once."""
        assert self.parent
        self._keep_chapter_files()
        if self.is_foreign:
            pages = self.parent.part("book", "page") / files.NETWORKS["page"]
            copy_graphs([pages], self.run.output)

    def _keep_chapter_files(self) -> None:
        if self._chapter_kin:
            names = (files.NETWORKS["chapter"], files.POSITIONS, files.SCENES)
            copy_graphs([self._chapter_kin / name for name in names], self.run.output)

    def _train_breaks(self, books: Sequence[Book], lexicon: Lexicon) -> None:
        long = _long_enough(books)
        if not long:
            long = _long_enough(read_books(self._joined(), self.run.checkpoint("joined-words")))
        if not long and self._kin and not self.is_foreign:
            return copy_graphs([self._kin.book / files.BREAKS], self.run.output)
        if not long:
            raise _too_short()
        a_pass = sum(len(book.words.keys) for book in long) / TOKENS_A_STEP
        if self.is_foreign and self._keeps_networks:
            wanted, most = growing(_MOST_PASSES * a_pass, knee=70), _MOST_PASSES * a_pass
        else:
            # Never twice over a text: no folds hide from a network what this reader remembers.
            wanted, most = growing(a_pass / 2, knee=120), a_pass
        steps = min(self.run.scaled(wanted), max(int(most), 1))
        start = None
        if self.parent:
            old = self.parent.lexicon
            reader = recover_breaks(self.parent.book / files.BREAKS, old)
            start = Start(for_lexicon(reader, old, lexicon), 1 if self.is_foreign else _GENTLE)
        stages.write_breaks(self.run, long, lexicon, steps, start)

    def _joined(self) -> Iterator[tuple[str, list[str]]]:
        yield "", [piece for text in self.texts for piece in text.pieces]

    def _train_mentions(self, books: Sequence[Book], lexicon: Lexicon) -> list[Path]:
        if self._kin and self.unit != "chapter":
            # It learns from entrances and exits, of which only whole books have many.
            copy_graphs([self._kin.book / files.MENTIONS], self.run.output)
            return [self.run.output / files.MENTIONS] * FOLDS
        start = None
        if self.parent:
            old, kept = self.parent.lexicon, lexicon.settings.context_words
            weights = recover_mentions(self.parent.book / files.MENTIONS, old).state_dict()
            rows = old_rows(lexicon, old)[:kept]
            for name in ("words.weight", "scene_words.weight"):
                table = weights[name]
                known = table[rows.clamp(max=kept - 1)] * (rows < kept)[:, None]
                weights[name] = torch.cat([known, table[len(rows) :]])
            start = Start(weights, _GENTLE if self._kin else 1)
        passes = 2 if self._kin else 5

        def steps_for(count: int) -> int:
            return self.run.scaled(growing(passes * count, knee=200))

        return stages.write_mentions(self.run, books, lexicon, steps_for, start)

    def _tables(self, books: Sequence[Book], examples: Examples) -> Iterator[Tables]:
        if self.unit == "chapter":
            known = files.read_positions(self._chapter_kin) if self._chapter_kin else None
            fits = stages.train_positions(self.run, books, examples, known)
            return examples.chapters(books, fits, self._train_scenes(books, examples.lexicon))
        if self.unit != "page":
            return examples.short_pieces(books)
        self._keep_chapter_files()
        if not _long_enough(books):
            raise _too_short()
        return examples.pages(_long_enough(books))

    def _train_scenes(self, books: Sequence[Book], lexicon: Lexicon) -> list[Path]:
        if self._chapter_kin:
            # It knows a language, not a kind of book, and a few books would only wear it away.
            copy_graphs([self._chapter_kin / files.SCENES], self.run.output)
            return [self.run.output / files.SCENES] * FOLDS

        def steps_for(count: int) -> int:
            return self.run.scaled(growing(10 * count, knee=1000))

        return stages.write_scenes(self.run, books, lexicon, steps_for)

    def _train_pair_network(self, tables: Iterator[Tables]) -> None:
        sets = sum(len(sets_of(text, self.unit)) for text in self.texts)
        count = growing(4 * sets, knee=200)
        recipe = stages.RECIPES["paragraph" if self.unit == "sentence" else self.unit]
        recipe = replace(recipe, examples=count, steps=_NEW_NETWORK_STEPS * count)
        starts = []
        if self.parent:
            ensemble = recover_ensemble(
                self.parent.part("book", self.unit) / files.NETWORKS[self.unit]
            )
            starts = [Start(member.state_dict(), _GENTLE) for member in ensemble.members]
            recipe = replace(recipe, size=ensemble.shape.size, steps=count, members=len(starts))
        stages.train_pair_network(self.run, self.unit, tables, recipe, starts)


def _long_enough(books: Sequence[Book]) -> list[Book]:
    return [book for book in books if len(book.words.keys) >= FEWEST_TOKENS]


def _too_short() -> UnshuffleError:
    return UnshuffleError(
        f"There is too little text: this training needs documents of {FEWEST_TOKENS} words or "
        "more. Add some."
    )
