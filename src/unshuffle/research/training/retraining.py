"""Training a whole-book model further, on a data folder with more novels than it has read."""

from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from unshuffle.core.errors import UnshuffleError
from unshuffle.models.book import model as files
from unshuffle.models.folder import read_manifest, signed_name
from unshuffle.research.training.book import train as stages
from unshuffle.research.training.book.books import TrainingBooks
from unshuffle.research.training.book.examples import Examples
from unshuffle.research.training.card import publish
from unshuffle.research.training.distributed import leader_only
from unshuffle.research.training.loop import Start
from unshuffle.research.training.recovering import recover_ensemble
from unshuffle.research.training.run import Run
from unshuffle.research.training.weight_index import copy_graphs

_STEPS, _PACE = 5000, 0.5  # for each of the chapter networks


def retrain_for_chapters(run: Run, parent: Path) -> None:
    """More novels help only with chapters, so what serves shorter pieces stays the parent's.

    The readers start anew, as their folds need books that they never saw.
    """
    manifest = read_manifest(parent)
    if manifest.languages:
        raise UnshuffleError(
            f"The model in {parent} is of many languages, and these novels are of one. "
            "Give --from a model of their language, or leave it out."
        )
    signature = signed_name(parent)
    leader_only(run.begin)(kind="book", parent=signature)
    lexicon, novels = files.read_lexicon(parent), TrainingBooks(run).novels()
    stages.write_lexicon(lexicon, run.output)
    kept = {files.NETWORKS[unit] for unit in manifest.units if unit != "chapter"}
    copy_graphs([parent / name for name in (files.BREAKS, *kept)], run.output)
    examples = Examples(lexicon, stages.train_readers(run, novels, lexicon), run.seed)
    old, recipe = recover_ensemble(parent / files.NETWORKS["chapter"]), stages.RECIPES["chapter"]
    members = islice(cycle(old.members), recipe.members)
    starts = [Start(member.state_dict(), _PACE) for member in members]
    recipe = replace(recipe, size=old.shape.size, steps=_STEPS)
    tables = stages.chapter_tables(run, novels, examples)
    stages.train_pair_network(run, "chapter", tables, recipe, starts)
    leader_only(publish)(run, manifest, f"`{signature}`, trained further for chapters")
