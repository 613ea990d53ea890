"""`unshuffle train`: build a model from your own documents, or from a data folder."""

import argparse
import math
from pathlib import Path
from typing import TYPE_CHECKING

from unshuffle.cli.flags import add_data_argument, add_resumable_output
from unshuffle.cli.inputs import add_reading_arguments, read_options
from unshuffle.cli.outputs import tell
from unshuffle.core.errors import UnshuffleError
from unshuffle.core.extras import require_extra
from unshuffle.core.units import MODEL_UNITS
from unshuffle.core.wording import printable
from unshuffle.research.training.run import DEFAULT_ENCODER, Run
from unshuffle.solve.choice import check_seed

if TYPE_CHECKING:
    from unshuffle.research.training.own.parent import Parent


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "documents",
        nargs="*",
        type=Path,
        metavar="DOCUMENTS",
        help="files in their true order, or folders of them; or else give --data",
    )
    add_data_argument(parser, required=False)
    add_resumable_output(parser, "the model folder to write")
    add(
        "--unit",
        choices=MODEL_UNITS,
        default="chapter",
        help="what it is to order (default: chapter)",
    )
    add(
        "--from",
        dest="parent",
        metavar="MODEL",
        help="what to start from: shipped, new, or a model's name or folder "
        "(default: shipped for documents, new with --data)",
    )
    add(
        "--encoder",
        metavar="NAME",
        help="the pretrained encoder of a new model for sentences or paragraphs "
        f"(default: {DEFAULT_ENCODER}); or a multilingual one, to teach the language of the "
        "documents' chapters or pages, or with --data and --from, those of the data",
    )
    add("--teacher", metavar="MODEL", help="with --data, a sentence model to imitate")
    add_reading_arguments(parser)
    add(
        "--effort",
        type=float,
        default=1.0,
        metavar="X",
        help="train X times as long as usual (default: 1)",
    )
    add("--seed", type=int, default=0, metavar="N", help="default: 0")


def run(args: argparse.Namespace) -> int:
    _check(args)
    from unshuffle.research.training import distributed

    with distributed.joined():
        if args.documents:
            _train_on_documents(args)
        else:
            _follow_recipe(args)
    return 0


def _train_on_documents(args: argparse.Namespace) -> None:
    from unshuffle.research.corpora.documents import read_documents
    from unshuffle.research.training.card import read_result
    from unshuffle.research.training.own.train import train_on_texts

    parent = _parent(args.parent or "shipped")
    options = read_options(args)
    texts = read_documents(args.documents, args.unit, options, leave_out=args.output)
    training = Run(args.documents[0], args.output, args.effort, args.seed)
    train_on_texts(training, texts, args.unit, parent, args.encoder)
    print(printable(read_result(args.output)), end="")
    tell(f"Trained. Use it with --model {args.output}")


def _follow_recipe(args: argparse.Namespace) -> None:
    training = Run(args.data, args.output, args.effort, args.seed)
    parent = _parent(args.parent or "new")
    if args.unit in ("chapter", "page"):
        from unshuffle.research.training.book.train import train_book_model
        from unshuffle.research.training.languages.train import train_for_languages
        from unshuffle.research.training.retraining import retrain_for_chapters

        if not parent:
            train_book_model(training)
        elif args.encoder:
            train_for_languages(training, parent.part("book", "chapter"), args.encoder)
        else:
            retrain_for_chapters(training, parent.part("book", "chapter"))
    else:
        from unshuffle.research.training.listwise.train import train_listwise_model

        folder = parent.part("listwise") if parent else None
        train_listwise_model(training, args.encoder, folder, args.teacher)
    tell(f"Trained. Use it with --model {args.output}; {training.checkpoints} can be deleted.")


def _parent(name: str) -> "Parent | None":
    from unshuffle.models.loading import locate
    from unshuffle.research.training.own.parent import Parent

    return None if name == "new" else Parent(None if name == "shipped" else locate(name))


def _check(args: argparse.Namespace) -> None:
    if bool(args.documents) == bool(args.data):
        raise UnshuffleError(
            "Name either the documents to learn from, or with --data a folder of data sets."
        )
    if not 0 < args.effort < math.inf:
        raise UnshuffleError(f"--effort must be above 0, not {args.effort}. Try 0.1 for a trial.")
    check_seed(args.seed)
    is_new = args.parent == "new" or (args.data and not args.parent)
    is_whole_book = args.unit in ("chapter", "page")
    if args.encoder and is_whole_book and is_new:
        raise UnshuffleError("A new whole-book model has no encoder. Add --unit sentence.")
    if args.encoder and args.documents and not (is_new or is_whole_book):
        raise UnshuffleError("An adapted model keeps its parent's encoder. Add --from new.")
    if args.data and (args.heading or args.column or args.encoding):
        raise UnshuffleError(
            "--heading, --column and --encoding are for documents. Leave them out, or name the "
            "data sets' files as documents."
        )
    if args.data and not (is_new or args.encoder) and args.unit == "page":
        raise UnshuffleError(
            "With --data, a model for pages is trained anew. Leave out --from, or name the "
            "data sets' files as documents."
        )
    if args.teacher and (args.documents or is_whole_book):
        raise UnshuffleError("--teacher is for a sentence model. Give --data and --unit sentence.")
    if args.data and not args.data.is_dir():
        raise UnshuffleError(f"{args.data} is not a folder. Give --data a folder of data sets.")
    require_extra("torch", "onnx", "transformers")
