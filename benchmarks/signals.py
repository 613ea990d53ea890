"""What each of the four signals adds to the chapter model: train without it, and measure.

    python benchmarks/signals.py DATA RUN

RUN is the folder of a finished `unshuffle train`, with its checkpoints. Needs the `train` extra.
"""

import argparse
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from safetensors.numpy import load_file

import unshuffle
from unshuffle.evaluate.metrics import score
from unshuffle.evaluate.tasks import make_tasks
from unshuffle.models.book.mentions import FACTS, ITEM_FACTS
from unshuffle.models.book.model import BookModel
from unshuffle.models.book.overlap import EDGE_TABLES, TOPIC_TABLES
from unshuffle.models.book.tables import BREAK_TABLES, POSITION_FACTS
from unshuffle.training.book.examples import Examples
from unshuffle.training.book.shelf import Shelves, choose_lexicon
from unshuffle.training.book.train import RECIPES, SCALINGS, train_readers
from unshuffle.training.book.weighing import train_network
from unshuffle.training.run import Run

EDGES = slice(TOPIC_TABLES, TOPIC_TABLES + EDGE_TABLES + BREAK_TABLES)
# For each signal, the inputs to blank: (field of Tables, index into it).
SIGNALS = {
    "nothing": [],
    "entrances and exits": [("appearance_facts", np.s_[:, FACTS:])],
    "openings and closes": [("piece_facts", np.s_[:, :POSITION_FACTS])],
    "boundaries": [("pairs", EDGES), ("appearance_facts", np.s_[:, ITEM_FACTS : FACTS - 1])],
    "topic": [("pairs", np.s_[:TOPIC_TABLES])],
}
METRICS = ("spearman", "tau", "neighbours_joined", "first", "last")


def without(signal, tables):
    for field, index in SIGNALS[signal]:
        blanked = getattr(tables, field).copy()
        blanked[index] = 0
        tables = tables._replace(**{field: blanked})
    return tables


class Ablated:
    def __init__(self, tables_of, network, signal):
        self.tables_of, self.network, self.signal = tables_of, network, signal

    def evidence(self, texts, unit):
        tables = without(self.signal, self.tables_of(texts))
        with torch.no_grad():
            logits = self.network(*map(torch.tensor, tables))
        return SCALINGS[unit].evidence([term.numpy() for term in logits])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("run", type=Path)
    parser.add_argument("--split", default="validation")
    parser.add_argument("--steps", type=int, default=2000)
    args = parser.parse_args()

    run = Run(args.data, args.run)
    novels = Shelves(run).novels()
    lexicon = choose_lexicon(novels)
    examples = Examples(lexicon, train_readers(run, novels, lexicon), run.seed)
    fits = load_file(run.checkpoint("positions"))["weights"]
    training = list(islice(examples.chapters(novels, fits), len(novels)))
    tasks = make_tasks(args.data / f"novels/{args.split}.jsonl.xz").tasks
    model, filled = BookModel(args.run, threads=1), {}

    def tables_of(texts):
        if texts[0] not in filled:
            filled[texts[0]] = model.tables(texts, "chapter")
        return filled[texts[0]]

    print("| left out |", " | ".join(METRICS), "|")
    for signal in SIGNALS:
        recipe = replace(RECIPES["chapter"], steps=args.steps)
        with TemporaryDirectory() as scratch:
            blanked = [without(signal, tables) for tables in training]
            network = train_network(blanked, recipe, Path(scratch) / "ablated.safetensors", 0)
        ablated = Ablated(tables_of, network, signal)
        scores = [
            score(unshuffle.order(task.shuffled, "chapter", model=ablated).texts, task.truth)
            for task in tasks
        ]
        means = (f"{np.mean([s[metric] for s in scores]):.2f}" for metric in METRICS)
        print(f"| {signal} |", " | ".join(means), "|", flush=True)


if __name__ == "__main__":
    main()
