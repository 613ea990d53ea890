"""The stages of the whole-book model for many languages. Each resumes from its checkpoint."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from itertools import cycle
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from tqdm import tqdm

from unshuffle.core.units import Unit
from unshuffle.models.book import model as files
from unshuffle.models.book.counts import Floats, count_words
from unshuffle.models.book.mentions import find_appearances, gather_contexts
from unshuffle.models.book.positions import position_views
from unshuffle.models.book.tables import Readers, Tables
from unshuffle.models.folder import read_manifest, signed_name
from unshuffle.research.training.book import train as stages
from unshuffle.research.training.book.books import FOLDS
from unshuffle.research.training.book.examples import Examples
from unshuffle.research.training.book.mentions import train_mentions
from unshuffle.research.training.book.positions import fit_positions
from unshuffle.research.training.card import public_name, publish
from unshuffle.research.training.distributed import leader_only
from unshuffle.research.training.export import export
from unshuffle.research.training.languages.readers import (
    UNSEEN,
    Lexicons,
    write_breaks,
    write_lexicons,
)
from unshuffle.research.training.languages.shelves import Shelf, read_shelves
from unshuffle.research.training.loop import Start
from unshuffle.research.training.recovering import recover_ensemble, recover_mentions
from unshuffle.research.training.run import Run
from unshuffle.research.training.weight_index import copy_graphs

Shelves = Mapping[str, Shelf]

_MENTION_EPOCHS, _MENTION_PACE = 2, 0.3
_NETWORK_PACE = 0.25
_EXAMPLES_AND_STEPS: dict[Unit, tuple[int, int]] = {"chapter": (1300, 1800), "page": (2000, 1800)}


def train_for_languages(run: Run, parent: Path, encoder: str) -> None:
    """`parent` is an English model, and `encoder` finds the English gloss of each word."""
    leader_only(run.begin)(kind="book", parent=signed_name(parent), encoder=encoder)
    shelves = read_shelves(run)
    lexicons = write_lexicons(run, shelves, parent, encoder)
    write_breaks(run, shelves, lexicons, parent)
    write_mentions(run, shelves, lexicons, parent)
    # Through the glosses these serve as they are.
    copy_graphs([parent / files.SCENES, parent / files.NETWORKS["paragraph"]], run.output)
    readers = stages.readers_of_folds(run, [run.output / files.MENTIONS] * FOLDS)
    write_network(run, "chapter", chapter_tables(run, shelves, lexicons, readers, parent), parent)
    write_network(run, "page", page_tables(run, shelves, lexicons, readers), parent)
    settings, languages = asdict(lexicons[UNSEEN].settings), sorted(shelves)
    manifest = replace(read_manifest(parent), name="multilingual", settings=settings)
    method = f"`{signed_name(parent)}`, taught other languages with {public_name(encoder)}"
    leader_only(publish)(run, replace(manifest, languages=languages), method)


def write_mentions(run: Run, shelves: Shelves, lexicons: Lexicons, parent: Path) -> None:
    """So short a training remembers no book, and so needs no folds."""
    if (run.output / files.MENTIONS).exists():
        return
    novels = [(book, lexicons[code]) for code, shelf in shelves.items() for book in shelf.novels]
    counted = (count_words(book.words, lexicon) for book, lexicon in tqdm(novels, "mentions"))
    books = [(counts, found) for counts in counted if len((found := find_appearances(counts))[0])]
    old = recover_mentions(parent / files.MENTIONS, files.read_lexicon(parent))
    steps, start = run.scaled(_MENTION_EPOCHS * len(books)), Start(old.state_dict(), _MENTION_PACE)
    reader = train_mentions(books, steps, run.checkpoint("mentions"), run.seed, start)
    example = [torch.tensor(array) for array in gather_contexts(*books[0])]
    export(reader, example, run.output / files.MENTIONS, storage="int8", shape={})


def chapter_tables(
    run: Run, shelves: Shelves, lexicons: Lexicons, readers: Sequence[Readers], parent: Path
) -> Iterator[Tables]:
    """Of each language in turn. Some books are read without their lexicon, as an unseen one is."""
    fits = _write_positions(run, shelves, lexicons, readers[0], parent)
    novels = {code: shelf.novels for code, shelf in shelves.items()}
    spaced = [books for code, books in novels.items() if not lexicons[code].glossary.names_by_use]
    novels[UNSEEN] = [book for some in zip(*spaced, strict=False) for book in some]
    scenes = [run.output / files.SCENES] * FOLDS
    sources = [
        Examples(lexicons[code], readers, run.seed + turn).chapters(books, fits, scenes)
        for turn, (code, books) in enumerate(novels.items())
    ]
    yield from map(next, cycle(sources))


def _write_positions(
    run: Run, shelves: Shelves, lexicons: Lexicons, readers: Readers, parent: Path
) -> Floats:
    def views() -> Iterator[tuple[int, list[Floats]]]:
        for code, shelf in shelves.items():
            for novel in tqdm(shelf.novels, f"positions in {code}"):
                counts = count_words(novel.words, lexicons[code])
                yield novel.fold, list(position_views(counts, *readers.read_edges(counts)))

    fits = fit_positions(views(), files.read_positions(parent))
    leader_only(save_file)(
        {"weights": np.ascontiguousarray(fits[-1])}, run.output / files.POSITIONS
    )
    return fits


def page_tables(
    run: Run, shelves: Shelves, lexicons: Lexicons, readers: Sequence[Readers]
) -> Iterator[Tables]:
    sources = [
        Examples(lexicons[code], readers, run.seed + turn).pages(*[novels] * 3, prose)
        for turn, (code, (novels, prose)) in enumerate(shelves.items())
    ]
    return map(next, cycle(sources))


def write_network(run: Run, unit: Unit, tables: Iterator[Tables], parent: Path) -> None:
    """One member of the parent's goes on, which keeps the folder small."""
    ensemble = recover_ensemble(parent / files.NETWORKS[unit])
    examples, steps = _EXAMPLES_AND_STEPS[unit]
    recipe = replace(
        stages.RECIPES[unit], size=ensemble.shape.size, examples=examples, steps=steps, members=1
    )
    starts = [Start(ensemble.members[0].state_dict(), _NETWORK_PACE)]
    stages.train_pair_network(run, unit, tables, recipe, starts)
