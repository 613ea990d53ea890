"""Train the mix on the training splits of DATA/pdfs, DATA/novels and DATA/articles."""

import argparse
import random
import warnings
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import torch
from tqdm import tqdm

from unshuffle.api import split
from unshuffle.pages.mix.network import Network
from unshuffle.research.training.mix.additions import with_additions
from unshuffle.research.training.mix.fitting import fit, inputs_of, names_in
from unshuffle.research.training.mix.stacks import Example, Pages, prose_stacks, worn

_MEMBERS, _EPOCHS = 3, 12


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        "python -m unshuffle.research.training.mix", description=__doc__
    )
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    args = parser.parse_args(arguments)
    if not (paths := sorted(args.data.glob("pdfs/train/*.pdf"))):
        parser.error(f"{args.data} has no pdfs/train. Build it with `unshuffle corpus pdfs`.")
    args.output.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    warnings.simplefilter("ignore")  # of languages and damage, which it is to learn to bear

    chance = random.Random(0)
    examples = [Example.of(pages) for pages in prose_stacks(args.data, chance) if pages.pieces]
    documents = [split(path, "page") for path in tqdm(paths, "reading", disable=None)]
    for pieces in tqdm(documents, "scoring", disable=None):
        examples += map(Example.of, worn(Pages.scored(pieces), chance))
        other = chance.choice(documents)
        for longer in with_additions(pieces, [] if other is pieces else other, chance):
            examples += map(Example.of, islice(worn(Pages.scored(longer), chance), 2))
    names = names_in(examples)
    inputs = [inputs_of(example, names) for example in examples]
    members = [
        fit(inputs, names, _EPOCHS, seed) for seed in tqdm(range(_MEMBERS), "fitting", disable=None)
    ]
    Network(names, members).save(args.output)


if __name__ == "__main__":
    main()
