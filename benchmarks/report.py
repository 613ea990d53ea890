"""What a report adds to ordering a large stack of unnumbered pages, in CPU time, and its size.

python benchmarks/report.py DATA [--pages N]
"""

import argparse
import time
from pathlib import Path

from unshuffle.evaluate.tasks import make_tasks
from unshuffle.ordering.arranging import arrange
from unshuffle.ordering.weighing import weigh
from unshuffle.pieces import Piece
from unshuffle.present.account import account_for
from unshuffle.present.report.page import render_report
from unshuffle.reasons import Reasoner
from unshuffle.solve import Constraints


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--pages", type=int, default=500)
    args = parser.parse_args()
    stacks = make_tasks(args.data / "novels/long.jsonl.xz", unit="page", pieces=args.pages).tasks
    pages = [Piece(text) for text in max((stack.shuffled for stack in stacks), key=len)]

    started = time.process_time()
    weighed = weigh(pages, "page")
    result = arrange(weighed, Constraints())
    ordered = time.process_time()
    account = account_for(result, weighed, pages, Reasoner(weighed), Constraints())
    size = len(render_report(account, ["stack.pdf"]).encode())
    print(
        f"{len(pages)} pages: {ordered - started:.1f} s to order, and "
        f"{time.process_time() - ordered:.1f} s more for a report of {size / 1e6:.1f} MB."
    )


if __name__ == "__main__":
    main()
