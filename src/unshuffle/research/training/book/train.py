"""The stages of the whole-book model, in order. Each leaves a checkpoint, and resumes from it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import islice, zip_longest
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from tqdm import tqdm

from unshuffle.core.errors import UnshuffleError
from unshuffle.core.staging import staged
from unshuffle.core.units import Unit
from unshuffle.models.book import model as files
from unshuffle.models.book.counts import Floats, WordCounts, count_words
from unshuffle.models.book.mentions import Appearances, find_appearances, gather_contexts
from unshuffle.models.book.tables import Readers, Tables
from unshuffle.models.book.words import Lexicon
from unshuffle.models.folder import Manifest
from unshuffle.models.scaling import Scaling
from unshuffle.research.training.book.books import (
    FOLDS,
    Book,
    TrainingBooks,
    choose_lexicon,
)
from unshuffle.research.training.book.breaks import export_breaks, train_breaks
from unshuffle.research.training.book.examples import Examples
from unshuffle.research.training.book.fitting import Recipe, train_network
from unshuffle.research.training.book.mentions import train_mentions
from unshuffle.research.training.book.network import BookEnsemble, EnsembleShape, Size
from unshuffle.research.training.book.scenes import train_scenes
from unshuffle.research.training.card import publish
from unshuffle.research.training.distributed import leader_only
from unshuffle.research.training.export import export
from unshuffle.research.training.loop import Start
from unshuffle.research.training.run import Run, growing

T = TypeVar("T")

_BREAK_STEPS = 9000
_MODERN_BREAK_STEPS, _MODERN_PACE, _MODERN_SHARE = 1900, 0.25, 0.6
_SCENE_EPOCHS, _SCENE_KNEE = 4, 1400
_MENTION_EPOCHS = 2
RECIPES: dict[Unit, Recipe] = {
    "chapter": Recipe(
        Size(48, 3, draft_blocks=2),
        examples=7000,
        steps=15_000,
        before_weight=6,
        members=4,
        storage="int8",
    ),
    "page": Recipe(Size(36, 3), examples=8000, steps=10_000, before_weight=3),
    "paragraph": Recipe(Size(36, 3), examples=5000, steps=4000, before_weight=4),
}
SCALINGS: dict[Unit, Scaling] = {
    "chapter": Scaling(before=2.2, next=0.47),
    "page": Scaling(before=0.9, next=0.9),
    "paragraph": Scaling(before=1.5, next=0.6),
    "sentence": Scaling(before=1.5, next=0.6),
}


def train_book_model(run: Run) -> None:
    leader_only(run.begin)(kind="book")
    books = TrainingBooks(run)
    novels, modern = books.novels(), books.modern()
    lexicon = write_lexicon_and_breaks(run, novels, modern)
    examples = Examples(lexicon, train_readers(run, novels, lexicon), run.seed)
    train_pair_network(run, "chapter", chapter_tables(run, novels, examples))
    shelves = novels, books.articles(), novels, modern, novels
    train_pair_network(run, "page", examples.pages(*shelves))
    train_pair_network(run, "paragraph", examples.short_pieces(books.short_pieces()))
    manifest = Manifest(
        "book", "book", SCALINGS, language=books.language(), settings=asdict(lexicon.settings)
    )
    leader_only(publish)(run, manifest, "the whole-book model, trained from nothing")


@leader_only
def write_lexicon(lexicon: Lexicon, folder: Path) -> None:
    for name, content in files.lexicon_files(lexicon).items():
        (folder / name).write_bytes(msgspec.json.encode(content))


def write_lexicon_and_breaks(run: Run, novels: Sequence[Book], modern: Sequence[Book]) -> Lexicon:
    """The break reader learns from the novels, and goes on to modern prose if there is any."""
    lexicon, steps = choose_lexicon(novels), run.scaled(_BREAK_STEPS)
    reader = train_breaks(novels, lexicon, steps, run.checkpoint("breaks"), run.seed)
    if modern:
        start, steps = Start(reader.state_dict(), _MODERN_PACE), run.scaled(_MODERN_BREAK_STEPS)
        checkpoint = run.checkpoint("modern-breaks")
        later = train_breaks(modern, lexicon, steps, checkpoint, run.seed, start).state_dict()
        # Part of the way there reads novels better than either end does, and the rest as well.
        reader.load_state_dict(
            {k: w.lerp(later[k], _MODERN_SHARE) for k, w in start.weights.items()}
        )
    export_breaks(reader, lexicon, run.output / files.BREAKS)
    write_lexicon(lexicon, run.output)
    return lexicon


def train_readers(run: Run, novels: Sequence[Book], lexicon: Lexicon) -> list[Readers]:
    """For each fold. These are the exported graphs, so later stages see what they will in use."""
    paths = write_mentions(run, novels, lexicon, lambda books: run.scaled(_MENTION_EPOCHS * books))
    return readers_of_folds(run, paths)


def chapter_tables(run: Run, novels: Sequence[Book], examples: Examples) -> Iterator[Tables]:
    """Trains the readers that only chapters use, and gives the tables that all of them fill."""
    fits = train_positions(run, novels, examples)

    def steps_for(books: int) -> int:
        return run.scaled(growing(_SCENE_EPOCHS * books, _SCENE_KNEE))

    return examples.chapters(novels, fits, write_scenes(run, novels, examples.lexicon, steps_for))


def readers_of_folds(run: Run, mentions: Sequence[Path]) -> list[Readers]:
    threads = torch.get_num_threads()
    return [files.open_readers(run.output / files.BREAKS, path, threads) for path in mentions]


def write_breaks(
    run: Run, books: Sequence[Book], lexicon: Lexicon, steps: int, start: Start | None = None
) -> None:
    reader = train_breaks(books, lexicon, steps, run.checkpoint("breaks"), run.seed, start)
    export_breaks(reader, lexicon, run.output / files.BREAKS)


def write_mentions(
    run: Run,
    novels: Sequence[Book],
    lexicon: Lexicon,
    steps_for: Callable[[int], int],
    start: Start | None = None,
) -> list[Path]:
    """Returns each fold's graph. `steps_for` takes a number of books."""
    surveyed = []
    for novel in tqdm(novels, "finding mentions"):
        counts = count_words(novel.words, lexicon)
        found = find_appearances(counts)
        if len(found.items):
            surveyed.append((novel.fold, (counts, found)))
    if not surveyed:
        raise UnshuffleError("No two pieces share a name or an uncommon word. Add longer texts.")
    example = [torch.tensor(array) for array in gather_contexts(*surveyed[0][1])]

    def write(books: list[tuple[WordCounts, Appearances]], path: Path) -> None:
        steps, checkpoint = steps_for(len(books)), run.checkpoint(path.stem)
        export(train_mentions(books, steps, checkpoint, run.seed, start), example, path, shape={})

    return _fit_by_halves(run, files.MENTIONS, surveyed, write)


def write_scenes(
    run: Run, novels: Sequence[Book], lexicon: Lexicon, steps_for: Callable[[int], int]
) -> list[Path]:
    """Returns each fold's file. `steps_for` takes a number of books."""

    def write(books: list[WordCounts], path: Path) -> None:
        checkpoint = run.checkpoint(f"{path.stem}-training")
        scenes = train_scenes(books, steps_for(len(books)), checkpoint, run.seed)
        arrays = {name: array.astype(np.float16) for name, array in vars(scenes).items()}
        leader_only(save_file)(arrays, path)

    counted = [(novel.fold, count_words(novel.words, lexicon)) for novel in novels]
    return _fit_by_halves(run, files.SCENES, counted, write)


def _fit_by_halves(
    run: Run, name: str, books: Sequence[tuple[int, T]], write: Callable[[list[T], Path], None]
) -> list[Path]:
    """Writes the model's file from all the books, and returns for each fold one that never saw it.

    Two folds are left out at a time, which serves the pair networks as well as one, and sooner.
    """
    halves = [run.checkpoints / f"half-{half}-{name}" for half in range(2)]
    for left_out, path in enumerate([*halves, run.output / name]):
        kept = [book for fold, book in books if fold % 2 != left_out]
        write(kept or [book for _, book in books], path)
    return [halves[fold % 2] for fold in range(FOLDS)]


def train_positions(
    run: Run, novels: Sequence[Book], examples: Examples, prior: Floats | None = None
) -> Floats:
    checkpoint = run.checkpoint("positions")

    @leader_only
    def write() -> None:
        weights = examples.position_weights(tqdm(novels, "positions"), prior)
        with staged(checkpoint) as new:
            save_file({"weights": np.ascontiguousarray(weights)}, new)

    if not checkpoint.exists():
        write()
    fits: Floats = load_file(checkpoint)["weights"]
    leader_only(save_file)({"weights": fits[-1]}, run.output / files.POSITIONS)
    return fits


def train_pair_network(
    run: Run,
    unit: Unit,
    examples: Iterator[Tables],
    recipe: Recipe | None = None,
    starts: Sequence[Start] = (),
) -> None:
    """`starts` has one entry for each member, or none."""
    path, recipe = run.output / files.NETWORKS[unit], recipe or RECIPES[unit]
    if path.exists():
        return
    count = run.scaled(recipe.examples)
    tables = list(tqdm(islice(examples, count), f"filling tables for {path.stem}", count))
    recipe = replace(recipe, steps=run.scaled(recipe.steps))
    first = tables[0]
    shape = EnsembleShape(
        recipe.size, len(first.pairs), first.appearance_facts.shape[1], recipe.members
    )
    ensemble = BookEnsemble(shape)
    for member, start in zip_longest(range(recipe.members), starts):
        checkpoint = run.checkpoint(f"{path.stem}-{member}")
        ensemble.members[member] = train_network(
            tables, recipe, checkpoint, run.seed + member, start
        )
    export(
        ensemble,
        [torch.tensor(array) for array in first],
        path,
        storage=recipe.storage,
        shape=shape,
    )
