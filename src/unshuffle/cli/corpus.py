"""`unshuffle corpus`: build a data set from Project Gutenberg, arXiv or copies of other sources."""

import argparse
import re
import sys
from datetime import date
from pathlib import Path
from typing import Any

from tqdm import tqdm

from unshuffle.cli.flags import add_ray_argument, add_resumable_output
from unshuffle.core.errors import UnshuffleError
from unshuffle.core.wording import counted, printable
from unshuffle.research.corpora.arxiv import harvest
from unshuffle.research.corpora.arxiv.abstract import Filters, Paper
from unshuffle.research.corpora.arxiv.plan import plan_abstracts
from unshuffle.research.corpora.building.downloading import Client, Clock, is_address
from unshuffle.research.corpora.building.folder import DROPPED, Counts
from unshuffle.research.corpora.building.outcomes import DAMAGED
from unshuffle.research.corpora.building.plan import Plan
from unshuffle.research.corpora.building.running import build
from unshuffle.research.corpora.gutenberg.collection import Folder, Mirror, check_mirror
from unshuffle.research.corpora.gutenberg.more import plan_more_novels
from unshuffle.research.corpora.gutenberg.novel import Book
from unshuffle.research.corpora.gutenberg.plan import plan_novels
from unshuffle.research.corpora.native.sources import SOURCES as NATIVE
from unshuffle.research.corpora.pdfs.building import build_pdfs
from unshuffle.research.corpora.splits import Kind
from unshuffle.research.corpora.varied.plan import plan_copies
from unshuffle.research.corpora.varied.sources import SOURCES as VARIED
from unshuffle.research.corpora.varied.sources import Source


def configure(parser: argparse.ArgumentParser) -> None:
    sources = parser.add_subparsers(
        title="sources", metavar="gutenberg|more-novels|arxiv|varied|native|pdfs", required=True
    )

    summary = "English novels, cut into chapters, as DIR/novels"
    novels = sources.add_parser("gutenberg", help=summary, description=f"{summary}.")
    novels.set_defaults(plan=_novels)
    add = novels.add_argument
    add("source", metavar="SOURCE", help="a mirror's address, or the folder of a local copy")
    _add_shared(novels)
    add("--catalogue", type=Path, metavar="FILE", help="pg_catalog.csv (default: the source's)")
    add(
        "--keep-all",
        action="store_true",
        help="also keep books that fail only Kim and Skiena's filters, in train and long",
    )
    add("--delay", type=float, default=2.0, metavar="S", help="between requests (default: 2)")

    summary = "books that DIR/novels lacks, from loose Gutenberg texts, as DIR/more-novels"
    more = sources.add_parser("more-novels", help=summary, description=f"The {summary}.")
    more.set_defaults(plan=lambda args: plan_more_novels(args.source, args.catalogue, args.output))
    add = more.add_argument
    add("source", type=Path, metavar="COPIES", help="a folder with .txt files anywhere in it")
    _add_shared(more)
    add("--catalogue", type=Path, required=True, metavar="FILE", help="pg_catalog.csv")

    summary = "abstracts of papers, as DIR/abstracts"
    abstracts = sources.add_parser("arxiv", help=summary, description=f"The {summary}.")
    abstracts.set_defaults(plan=_abstracts)
    add = abstracts.add_argument
    add("source", metavar="SOURCE", help=f"the metadata snapshot's file, or {harvest.ADDRESS}")
    _add_shared(abstracts)
    add(
        "--category",
        action="append",
        default=[],
        metavar="NAME",
        help="keep only this archive (cs) or category (cs.CL); may be repeated",
    )
    add("--since", type=_day, metavar="DATE", help="first submitted on or after this day")
    add("--before", type=_day, metavar="DATE", help="Chen et al. took all before 2016-05-25")

    _add_copied(sources, "varied", VARIED, "stories, recipes, news, essays and more")
    _add_copied(sources, "native", NATIVE, "novels and prose in other languages than English")

    summary = "contracts, reports, manuals, slides and other real PDFs, as DIR/pdfs"
    pdfs = sources.add_parser("pdfs", help=summary, description=f"The {summary}.")
    pdfs.set_defaults(plan=None)
    add = pdfs.add_argument
    add("source", type=Path, metavar="COPIES", help="a folder of copies of the sources")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the data folder")
    add("--force", action="store_true", help="replace a set that was built earlier")


def _add_copied(commands: Any, kind: Kind, sources: list[Source], what: str) -> None:
    summary = f"{what}, as DIR/{kind}"
    parser = commands.add_parser(kind, help=summary, description=f"The {summary}.")
    parser.set_defaults(
        plan=lambda args: plan_copies(kind, sources, args.source, args.output, _say)
    )
    parser.add_argument(
        "source", type=Path, metavar="COPIES", help="a folder of clones of the source repositories"
    )
    _add_shared(parser)


def _add_shared(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_resumable_output(parser, "the data folder")
    add("--limit", type=int, metavar="N", help="stop when N texts have been kept")
    add("--force", action="store_true", help="replace a set that was built earlier")
    add_ray_argument(parser, "cut and filter the texts")


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a day like 2016-05-25") from None


def run(args: argparse.Namespace) -> int:
    if args.plan is None:
        return _copy_pdfs(args.source, args.output / "pdfs", force=args.force)
    if args.limit is not None and args.limit < 1:
        raise UnshuffleError(f"--limit is {args.limit}. Give 1 or more.")
    plan: Plan[Any] = args.plan(args)
    counts = build(plan, args.output, limit=args.limit, force=args.force, ray=args.ray, say=_say)
    _show(counts, plan, args.output / plan.kind, args.limit)
    return 0


def _copy_pdfs(copies: Path, folder: Path, *, force: bool) -> int:
    if folder.exists() and not force:
        raise UnshuffleError(f"{folder} is there already. Add --force to replace it.")
    kept = build_pdfs(copies, folder, _say)
    for split, count in kept.items():
        print(f"{count:>4}  kept in {split}")
    _say(f"Wrote {counted(kept.total(), 'PDF')} to {folder}.")
    return 0


def _novels(args: argparse.Namespace) -> Plan[Book]:
    if not 0 <= args.delay <= 3600:
        raise UnshuffleError(f"--delay is {args.delay}. Give 0 to 3600 seconds.")
    collection = (
        Mirror(args.source, Client(args.delay, Clock(), _say, check_mirror))
        if is_address(args.source)
        else Folder(Path(args.source))
    )
    return plan_novels(collection, args.catalogue, keep_all=args.keep_all)


def _abstracts(args: argparse.Namespace) -> Plan[Paper]:
    if args.since and args.before and args.since >= args.before:
        raise UnshuffleError(f"No day is since {args.since} and before {args.before}. Swap them.")
    categories = {name for given in args.category for name in re.findall(r"[^,\s]+", given)}
    filters = Filters(tuple(sorted(categories)), args.since, args.before)
    return plan_abstracts(args.source, Client(harvest.DELAY, Clock(), _say), filters)


def _say(message: str) -> None:
    tqdm.write(printable(message), file=sys.stderr)


def _show(counts: Counts, plan: Plan[Any], folder: Path, limit: int | None) -> None:
    for record in counts.first_damaged:
        _say(f"unshuffle: warning: skipped {record.name}: {record.detail}")
    if more := counts.dropped[DAMAGED] - len(counts.first_damaged):
        _say(f"unshuffle: warning: skipped {more:,} more, which {folder / DROPPED} names")
    if empty := [split for split in ("train", "validation", "test") if split not in counts.kept]:
        _say(f"unshuffle: warning: no text fell into {' or '.join(empty)}; that needs more texts")

    kept = sum(counts.kept.values())
    lines = [(counts.records, "records read" + ", up to the limit" * (kept == limit))]
    lines += [(count, f"dropped: {plan.reasons[why]}") for why, count in counts.dropped.items()]
    lines += [(count, f"kept in {split}") for split, count in counts.kept.items()]
    for count, label in lines:
        print(f"{count:>{len(f'{counts.records:,}')},}  {label}")
    _say(f"Wrote {counted(kept, 'row')} to {folder}.")
