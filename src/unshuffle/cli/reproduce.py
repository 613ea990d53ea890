"""`unshuffle reproduce`: train a published method, and rerun its paper's experiments."""

import argparse

from unshuffle.cli.flags import add_data_argument, add_resumable_output
from unshuffle.cli.outputs import tell
from unshuffle.core.errors import UnshuffleError
from unshuffle.core.extras import require_extra
from unshuffle.research.training.run import Run
from unshuffle.solve.choice import check_seed


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paper", choices=["chen2016", "kim2022"], help="on sentences, and on chapters")
    add(
        "--size",
        choices=["smoke", "cpu", "paper"],
        default="smoke",
        help="smoke: a minute or two (the default); cpu: up to an hour of one core; "
        "paper: the published settings, for a GPU",
    )
    add_data_argument(parser, required=True)
    add_resumable_output(parser, "the folder for the report and the models")
    add("--seed", type=int, default=0, metavar="N", help="default: 0")
    kim = parser.add_argument_group("kim2022 only").add_argument
    kim(
        "--encoder",
        action="append",
        metavar="NAME",
        help="a Hugging Face encoder or GPT-2, by name or folder, in place of the size's own; "
        "repeat it to compare several, of which the first orders the books",
    )
    kim("--ner", metavar="NAME", help="the Hugging Face model that finds people")


def run(args: argparse.Namespace) -> int:
    check_seed(args.seed)
    if args.paper == "chen2016" and (args.encoder or args.ner):
        raise UnshuffleError("chen2016 uses no pretrained model. Leave out --encoder and --ner.")
    require_extra("torch", "onnx", "transformers", "matplotlib", "simplemma")
    own = Run(args.data, args.output, seed=args.seed)
    if args.paper == "chen2016":
        from unshuffle.research.papers.chen2016 import reproduce as chen

        report = chen.reproduce(own, args.size)
    else:
        from unshuffle.research.papers.kim2022 import reproduce as kim

        report = kim.reproduce(own, args.size, args.encoder, args.ner)
    print(report.read_text(encoding="utf-8"), end="")
    tell(f"Wrote {report}. Use a folder in {args.output / 'models'} as --model.")
    return 0
