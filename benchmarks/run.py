"""Rerun the benchmarks of docs/benchmarks.md.

    python benchmarks/run.py --list
    python benchmarks/run.py DATA -o DIR [NAME...] [--write]

A NAME is a benchmark's, or any part of one between slashes, such as `chapters` or `speed`. Each
result goes to DIR as Markdown and JSON. Repeat the command to go on: a benchmark is run again only
if its model has changed. Several commands may share DIR at once, each with its own NAMEs.
"""

import argparse
import json
import shutil
import sys
import time
import traceback
from importlib import import_module
from pathlib import Path

from harness import page
from harness.bench import Bench, MissingError, Row
from harness.cache import model_signature
from harness.timing import machine
from unshuffle.core.staging import staged

FORMAT = 1
# The quickest and most quoted come first. Accuracy fills the cache of evidence for the rest.
MODULES = (
    *("accuracy", "speed", "rivals", "confidence", "coherence", "checking", "reasons", "questions"),
    *("puzzles", "scan", "documents", "piles", "page_numbers", "solvers", "reading", "scale"),
    *("short_stacks", "manuscripts", "languages", "training"),
)


def catalogue():
    return [each for name in MODULES for each in import_module(f"measures.{name}").BENCHMARKS]


def parse_arguments(arguments):
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("data", type=Path, nargs="?", metavar="DATA", help="a folder as docs/data.md describes")
    add("names", nargs="*", metavar="NAME", help="default: all")
    add("-o", "--output", type=Path, metavar="DIR", help="for the results and the cached evidence")
    add("--list", action="store_true", help="only list them, each with its rough cost")
    add("--write", action="store_true", help="put the figures into docs/benchmarks.md too")
    add("--without", nargs="+", default=[], metavar="NAME", help="such as `training`: hours each")
    add("--again", action="store_true", help="run finished ones too, as after a change of code")
    add("--quick", action="store_true", help="a few texts each, only to see that they run")
    add("--split", choices=["test", "validation"], default="test")
    args = parser.parse_intermixed_args(arguments)

    if args.list and args.data and not args.data.is_dir():
        args.names.insert(0, str(args.data))
    if not args.list and not (args.data and args.data.is_dir() and args.output):
        parser.error("name the data's folder, and with -o a folder for the results")
    if args.write and (args.quick or args.split != "test"):
        parser.error("the page holds only full runs on the test splits: leave out --write")
    everything = catalogue()
    for name in (*args.names, *args.without):
        if not any(each.is_called(name) for each in everything):
            parser.error(f"no benchmark is called {name}: see --list")
    args.chosen = [
        each
        for each in everything
        if (not args.names or any(map(each.is_called, args.names)))
        and not any(map(each.is_called, args.without))
    ]
    return args


def result_of(benchmark, bench, again):
    """What the benchmark found, now or in an earlier run with the same settings."""
    path = bench.output / f"{benchmark.name}.json"
    settings = {"data": bench.data.resolve().name, "split": bench.split, "quick": bench.quick}
    if benchmark.unit:
        settings["model"] = model_signature(
            benchmark.unit, benchmark.pieces, benchmark.model, benchmark.language
        )
    if path.exists() and not again:
        stored = json.loads(path.read_bytes())
        if (stored["format"], stored["settings"]) == (FORMAT, settings):
            return stored, "already done"

    started = time.monotonic()
    found = list(benchmark.measure(bench))
    result = {
        "format": FORMAT,
        "settings": settings,
        "machine": machine(),
        "rows": [each for each in found if isinstance(each, Row)],
        "notes": [each for each in found if isinstance(each, str)],
    }
    save(path, json.dumps(result, indent=1))
    return result, f"took {time.monotonic() - started:.0f} s"


def publish(benchmark, result, bench, write):
    rows = [Row(*row) for row in result["rows"]]
    facts = "; ".join(f"{k}: {v}" for k, v in (result["settings"] | result["machine"]).items())
    blocks = [f"# {benchmark.name}", facts, *page.tables(rows), *result["notes"]]
    markdown = "\n\n".join(block.strip() for block in blocks) + "\n"
    save(bench.output / f"{benchmark.name}.md", markdown)
    print(markdown, flush=True)
    if write:
        page.write(page.PAGE, rows)
        for picture in (bench.output / "images").glob(f"{benchmark.name.rpartition('/')[2]}.svg"):
            shutil.copy(picture, page.PAGE.parent / "images")


def save(path, text):
    with staged(path) as new:
        new.write_text(text, encoding="utf-8")


def main(arguments=None):
    args = parse_arguments(arguments)
    if args.list:
        for benchmark in args.chosen:
            print(f"{benchmark.minutes:6.1f}  {benchmark.name}")
        print(f"{sum(each.minutes for each in args.chosen):6.1f}  minutes of one core in all")
        return 0

    bench, failed = Bench(args.data, args.output, args.split, args.quick), False
    for benchmark in args.chosen:
        try:
            result, outcome = result_of(benchmark, bench, args.again)
            publish(benchmark, result, bench, args.write)
        except MissingError as reason:
            outcome = f"skipped, as {reason}"
        except Exception:  # hours of other benchmarks should not wait for this one's mending
            traceback.print_exc()
            outcome, failed = "failed", True
        print(f"{benchmark.name}: {outcome}", file=sys.stderr)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
