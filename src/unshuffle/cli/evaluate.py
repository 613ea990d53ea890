"""`unshuffle evaluate`: score a model or anyone's orders on a data set, or mark a class."""

import argparse
import json
from pathlib import Path

from unshuffle.cli.flags import add_ray_argument
from unshuffle.cli.inputs import add_encoding_argument, add_model_argument
from unshuffle.cli.marking import mark_class
from unshuffle.cli.outputs import tell
from unshuffle.core.errors import UnshuffleError
from unshuffle.core.units import MODEL_UNITS
from unshuffle.core.wording import printable
from unshuffle.evaluate.predictions import predictions_file, read_predictions, tasks_file
from unshuffle.evaluate.report import report_lines
from unshuffle.evaluate.results import Results, file_checksum, summarise
from unshuffle.evaluate.running import predict
from unshuffle.evaluate.tasks import TaskSet, make_tasks
from unshuffle.formats.writing import check_destination, write_whole


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "dataset",
        type=Path,
        metavar="DATASET",
        help="a .jsonl or .jsonl.xz file of ordered texts; with --key, a CSV of pupils' answers",
    )
    add_ray_argument(parser, "run the model")
    task = parser.add_argument_group("the task")
    task.add_argument(
        "--unit", choices=MODEL_UNITS, help="what to order (default: what the rows hold)"
    )
    task.add_argument(
        "--pieces", type=int, metavar="N", help="pages (default: 30) or paragraphs (8) to a text"
    )
    task.add_argument(
        "--page-numbers",
        action="store_true",
        help="print numbers on the pages, with a fifth missing and a twentieth wrong",
    )
    task.add_argument("--limit", type=int, metavar="N", help="use only the first N texts")
    task.add_argument(
        "--seed", type=int, default=0, metavar="N", help="of the shuffles (default: 0)"
    )

    system = parser.add_argument_group("what is scored (default: the shipped model)")
    one_of = system.add_mutually_exclusive_group()
    add_model_argument(one_of)
    one_of.add_argument("--predictions", type=Path, metavar="FILE", help="anyone's orders")
    one_of.add_argument(
        "--export-tasks",
        type=Path,
        metavar="FILE",
        help="score nothing; write the shuffled texts, for another system to order",
    )
    one_of.add_argument(
        "--key", type=Path, metavar="FILE", help="pupils' answers, by this .key.json from `shuffle`"
    )
    add_encoding_argument(parser)

    output = parser.add_argument_group("output")
    output.add_argument("--json", action="store_true", help="print one JSON object")
    output.add_argument(
        "--save-predictions", type=Path, metavar="FILE", help="keep the model's orders"
    )
    output.add_argument("--csv", type=Path, metavar="FILE", help="with --key, keep the marks")
    output.add_argument("--force", action="store_true", help="replace a file that exists")


def run(args: argparse.Namespace) -> int:
    _check_flags(args)
    if args.key:
        return mark_class(args)
    if destination := args.export_tasks or args.save_predictions:
        check_destination(destination, inputs=[args.dataset], force=args.force)
    task_set = make_tasks(
        args.dataset,
        unit=args.unit,
        pieces=args.pieces,
        page_numbers=args.page_numbers,
        seed=args.seed,
        limit=args.limit,
    )
    if args.export_tasks:
        _write(args.export_tasks, tasks_file(task_set), args)
        tell(f"Wrote {len(task_set.tasks):,} shuffled texts to {args.export_tasks}.")
    elif args.predictions:
        predictions = read_predictions(args.predictions, task_set)
        name = f"{args.predictions.name}@{file_checksum(args.predictions)}"
        _show(summarise(task_set, predictions, name), args)
    else:
        _score_model(task_set, args)
    return 0


def _check_flags(args: argparse.Namespace) -> None:
    of_data_sets = ("unit", "pieces", "page_numbers", "limit", "seed", "ray", "save_predictions")
    for name in of_data_sets if args.key else ("csv", "encoding"):
        if getattr(args, name):
            raise UnshuffleError(
                f"--{name.replace('_', '-')} is for "
                + ("a data set, not --key." if args.key else "pupils' answers, with --key.")
                + " Leave it out."
            )
    if not args.key and args.dataset.suffix.lower() in (".csv", ".tsv"):
        raise UnshuffleError(
            f"To mark the answers in {args.dataset}, add --key and the key's file."
        )
    if args.limit is not None and args.limit < 1:
        raise UnshuffleError(f"--limit is {args.limit}. Give 1 or more.")
    if args.pieces is not None and args.pieces < 2:
        raise UnshuffleError(f"--pieces is {args.pieces}. Give 2 or more.")
    for flag, value in {"--save-predictions": args.save_predictions, "--ray": args.ray}.items():
        if value and (args.predictions or args.export_tasks):
            raise UnshuffleError(
                f"No model runs with --predictions or --export-tasks. Leave out {flag}."
            )


def _score_model(task_set: TaskSet, args: argparse.Namespace) -> None:
    predictions, name, seconds = predict(task_set, args.model, args.ray)
    _show(summarise(task_set, predictions, name, seconds), args)
    if args.save_predictions:
        _write(args.save_predictions, predictions_file(task_set, predictions), args)


def _show(results: Results, args: argparse.Namespace) -> None:
    print(json.dumps(results) if args.json else "\n".join(map(printable, report_lines(results))))


def _write(path: Path, content: bytes, args: argparse.Namespace) -> None:
    write_whole(path, content, inputs=[args.dataset], force=args.force)
