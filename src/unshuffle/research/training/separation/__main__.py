"""Refit the networks that separate a pile, in a few minutes."""

import argparse
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import torch

from unshuffle.research.training.separation.fitting import fit
from unshuffle.research.training.separation.material import read_pdfs, samples
from unshuffle.separation.network import WEIGHTS, Kind, save


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        "python -m unshuffle.research.training.separation", description=__doc__
    )
    parser.add_argument("data", type=Path, help="a folder that holds novels/ and articles/")
    parser.add_argument("pdfs", type=Path, help="a folder of PDFs, each named SOURCE-NAME.pdf")
    parser.add_argument(
        "-o", "--output", type=Path, default=WEIGHTS, help="by default, the shipped file"
    )
    kinds = get_args(Kind)
    parser.add_argument(
        "--kinds", nargs="+", choices=kinds, default=kinds, help="the others are kept as shipped"
    )
    args = parser.parse_args(arguments)
    torch.set_num_threads(1)
    warnings.simplefilter("ignore")  # of damage, which it is to learn to bear
    if len(pdfs := read_pdfs(args.pdfs)) < 2:
        parser.error(f"{args.pdfs} has too few PDFs. Build them with `unshuffle corpus pdfs`.")
    fitted = {kind: fit(kind, samples(kind, args.data, "train", pdfs)) for kind in args.kinds}
    save(fitted, args.output)


if __name__ == "__main__":
    main()
