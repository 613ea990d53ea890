"""`unshuffle train`: build a model from a data folder."""

import argparse
import math
import sys

from unshuffle.cli.run_flags import add_run_arguments
from unshuffle.errors import UnshuffleError
from unshuffle.extras import require_extra
from unshuffle.solve.choice import check_seed
from unshuffle.training.run import Run
from unshuffle.units import UNITS

_DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_run_arguments(parser, "the model folder to write")
    add(
        "--unit",
        choices=UNITS,
        default="chapter",
        help="chapter or page trains the whole-book model (the default), "
        "sentence or paragraph the list-wise one",
    )
    add(
        "--encoder",
        metavar="NAME",
        help=f"the list-wise model's pretrained encoder (default: {_DEFAULT_ENCODER})",
    )
    add(
        "--effort",
        type=float,
        default=1.0,
        metavar="X",
        help="train X times as long as the shipped model did (default: 1)",
    )
    add("--seed", type=int, default=0, metavar="N", help="default: 0")


def run(args: argparse.Namespace) -> int:
    kind = "book" if args.unit in ("chapter", "page") else "passage"
    _check(args, kind)
    training = Run(args.data, args.output, args.effort, args.seed)
    if kind == "book":
        from unshuffle.training.book.train import train_book_model

        train_book_model(training)
    else:
        from unshuffle.training.passage.train import train_passage_model

        train_passage_model(training, args.encoder or _DEFAULT_ENCODER)
    print(
        f"Trained. Use it with --model {args.output}; {training.checkpoints} can be deleted.",
        file=sys.stderr,
    )
    return 0


def _check(args: argparse.Namespace, kind: str) -> None:
    if not 0 < args.effort < math.inf:
        raise UnshuffleError(f"--effort must be above 0, not {args.effort}. Try 0.1 for a trial.")
    check_seed(args.seed)
    if args.encoder and kind == "book":
        raise UnshuffleError("The whole-book model has no encoder. Add --unit sentence.")
    if not args.data.is_dir():
        raise UnshuffleError(f"{args.data} is not a folder. Give --data a folder of data sets.")
    require_extra("torch", "onnx", "transformers")
