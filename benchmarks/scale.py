"""CPU time for each book and abstract, Ray's overhead, and what the two whole archives would cost.

    python benchmarks/scale.py DATA corpus order ray

The sources are rebuilt from the validation splits, and go through the real commands. `ray` needs
that extra.
"""

import argparse
import csv
import io
import json
import math
import tempfile
import textwrap
import time
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from unittest.mock import patch

from unshuffle.cli.main import main as unshuffle
from unshuffle.corpora.building import running
from unshuffle.corpora.rows import read_split
from unshuffle.workers.mapping import map_in_order
from unshuffle.workers.opening import open_pool

BOOKS, ABSTRACTS, EMPTY_JOBS = 24, 300, 1000
ARCHIVES = {"book": 19_437, "abstract": 2_840_638}  # docs/benchmarks.md has the sources
DOLLARS_A_CORE_HOUR = 0.05
WORKERS = (8, 64)


@dataclass
class Cost:
    """For one text."""

    shared: float  # CPU seconds that workers can take
    serial: float  # those that stay with the driver
    read: float  # bytes
    written: float


def seconds(*arguments):
    started = time.process_time()
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as said:
        status = unshuffle([*map(str, arguments)])
    if status:
        raise SystemExit(said.getvalue())
    return time.process_time() - started


def size(path):
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())


def sample(data, kind, count):
    rows = list(read_split(data / kind, "validation"))
    return [rows[place * len(rows) // count] for place in range(count)]


def write_rows(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


def mirror(folder, books):
    folder.mkdir()
    with (folder / "pg_catalog.csv").open("w", newline="", encoding="utf-8") as file:
        catalogue = csv.writer(file)
        catalogue.writerow(["Text#", "Type", "Title", "Language", "Authors", "Subjects"])
        for book in books:
            catalogue.writerow([book["id"], "Text", book["title"], "en", book["author"], "Fiction"])
            parts = ["*** START OF THE PROJECT GUTENBERG EBOOK ***"]
            for number, chapter in enumerate(book["chapters"], 1):
                parts += [f"\n\nCHAPTER {number}\n", *map(textwrap.fill, chapter.split("\n\n"))]
            text = "\n\n".join([*parts, "*** END OF THE PROJECT GUTENBERG EBOOK ***\n"])
            (folder / f"{book['id']}.txt").write_text(text, encoding="utf-8", newline="\r\n")
    return folder


def build(kind, source, count):
    judge, judging = running._judge, []

    def timed(*arguments):
        started = time.process_time()
        outcomes = judge(*arguments)
        judging.append(time.process_time() - started)
        return outcomes

    output = source.with_name(f"{kind}-set")
    seconds("corpus", kind, source, "-o", output, "--limit", 1)  # imports
    with patch.object(running, "_judge", timed):
        total = seconds("corpus", kind, source, "-o", output, "--force")
    parts = sum(judging), total - sum(judging), size(source), size(output)
    return Cost(*(part / count for part in parts))


def corpus(data, scratch):
    books = mirror(scratch / "mirror", sample(data, "novels", BOOKS))
    papers = list(read_split(data / "abstracts", "validation"))
    snapshot = write_rows(scratch / "snapshot.json", papers)
    return {
        "book": build("gutenberg", books, BOOKS),
        "abstract": build("arxiv", snapshot, len(papers)),
    }


def order(data, scratch):
    costs = {}
    for text, kind, count in [("book", "novels", BOOKS), ("abstract", "abstracts", ABSTRACTS)]:
        rows, output = sample(data, kind, count), scratch / f"{kind}-ordered.jsonl"
        first = write_rows(scratch / "first.jsonl", rows[:1])
        seconds("order", first, "-o", output)  # loads the model
        source = write_rows(scratch / f"{kind}.jsonl", rows)
        total = seconds("order", source, "-o", output, "--force")
        costs[text] = Cost(total / count, 0, size(source) / count, size(output) / count)
    return costs


def ray(data):
    """Jobs that do nothing but carry a text there and back."""

    def spent():
        import psutil  # Ray brings its own

        cluster = psutil.Process().children(recursive=True)
        return time.process_time(), sum(sum(each.cpu_times()[:2]) for each in cluster)

    def report(what, since, count=1):
        now = spent()
        driver, cluster = (1000 * (b - a) / count for a, b in zip(since, now, strict=True))
        print(f"Ray, {what}: {driver:,.1f} ms in the driver, {cluster:,.1f} ms in the cluster")

    texts = {
        "an abstract": [row["abstract"] for row in sample(data, "abstracts", EMPTY_JOBS)],
        "a book": [json.dumps(row) for row in sample(data, "novels", BOOKS)] * 5,
    }
    since = time.process_time(), 0
    with open_pool("local") as pool:
        list(map_in_order(pool, str, islice(texts["an abstract"], 20)))
        report("starting", since)
        for what, jobs in texts.items():
            since = spent()
            list(map_in_order(pool, str, jobs))
            report(what, since, len(jobs))


def duration(seconds):
    return f"{seconds / 3600:.1f} h" if seconds > 5400 else f"{math.ceil(seconds / 60)} min"


def estimate(costs):
    """Without Ray's overhead. A job cannot end sooner than its driver does."""
    workers = " | ".join(f"on {count} workers" for count in WORKERS)
    print(f"\n| job | core-hours | {workers} | read | written | price |")
    for (job, text), cost in costs.items():
        count = ARCHIVES[text]
        hours = count * (cost.shared + cost.serial) / 3600
        walls = [duration(count * max(cost.shared / each, cost.serial)) for each in WORKERS]
        sizes = [f"{count * each / 1e9:.1f} GB" for each in (cost.read, cost.written)]
        cells = [f"{hours:.1f}", *walls, *sizes, f"${hours * DOLLARS_A_CORE_HOUR:.2f}"]
        print(f"| `{job}`, {count:,} {text}s | {' | '.join(cells)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("cases", nargs="+", choices=["corpus", "order", "ray"])
    args = parser.parse_args()
    costs = {}
    for case in (corpus, order):
        if case.__name__ in args.cases:
            with tempfile.TemporaryDirectory() as scratch:
                for text, cost in case(args.data, Path(scratch)).items():
                    costs[case.__name__, text] = cost
                    print(
                        f"{case.__name__}, each {text}: {1000 * cost.shared:,.3f} ms for workers, "
                        f"{1000 * cost.serial:,.3f} ms for the driver; "
                        f"{cost.read:,.0f} bytes read, {cost.written:,.0f} written",
                        flush=True,
                    )
    if "ray" in args.cases:
        ray(args.data)
    if costs:
        estimate(costs)


if __name__ == "__main__":
    main()
