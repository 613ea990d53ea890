"""How long ordering takes once the model is loaded.

    python benchmarks/speed.py DATA novel sentences batch 300 1000

A number stands for a stack of that many pages. `batch` also times BERT-base on every pair of
sentences, as B-TSort runs it, and needs the `train` extra.
"""

import argparse
import random
import resource
import statistics
import time
from itertools import combinations
from pathlib import Path

import unshuffle
from unshuffle.corpora.rows import read_split
from unshuffle.evaluate.metrics import score
from unshuffle.evaluate.tasks import make_tasks
from unshuffle.segment.pages import page_spans

BERT = "google-bert/bert-base-uncased"


def seconds(work):
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def median_seconds(sets, unit):
    unshuffle.order(sets[0], unit)
    return statistics.median(seconds(lambda s=s: unshuffle.order(s, unit))[0] for s in sets)


def word_count(row):
    return sum(len(chapter.split()) for chapter in row["chapters"])


def novel(data):
    rows = sorted(read_split(data / "novels", "test"), key=lambda r: abs(word_count(r) - 70_000))
    books = [row["chapters"] for row in rows[:9]]
    return f"a novel of about 70,000 words: {median_seconds(books, 'chapter'):.2f} s"


def abstracts(data):
    return [task.shuffled for task in make_tasks(data / "abstracts/test.jsonl.xz", limit=600).tasks]


def sentences(data):
    fives = [texts for texts in abstracts(data) if len(texts) == 5]
    return f"five sentences of an abstract: {1000 * median_seconds(fives, 'sentence'):.0f} ms"


def batch(data):
    texts = abstracts(data)
    list(unshuffle.order_many(texts[:4], "sentence"))
    ours = len(texts) / seconds(lambda: list(unshuffle.order_many(texts, "sentence")))[0]

    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, bert = AutoTokenizer.from_pretrained(BERT), AutoModel.from_pretrained(BERT)

    @torch.inference_mode()
    def every_pair(pieces):
        bert(**tokenizer(list(combinations(pieces, 2)), padding=True, return_tensors="pt"))

    every_pair(texts[0])
    sample = texts[:20]
    theirs = len(sample) / seconds(lambda: [every_pair(pieces) for pieces in sample])[0]
    return f"abstracts a second: {ours:.1f}; BERT-base {theirs:.2f}; {ours / theirs:.0f} times"


def pages(data, count):
    """From the longest novels, as many as it takes."""
    stack = []
    for row in sorted(read_split(data / "novels", "long"), key=word_count, reverse=True):
        text = "\n\n".join(row["chapters"])
        stack += [text[start:end] for start, end in page_spans(text)]
    stack = stack[:count]
    mixed = random.Random(0).sample(stack, len(stack))
    taken, result = seconds(lambda: unshuffle.order(mixed, "page"))
    scores = score(result.texts, stack)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return (
        f"{len(stack)} pages: {taken:.1f} s, {peak:.0f} MB at the process's peak, "
        f"{scores['neighbours_joined']:.2f} joined, tau {scores['tau']:.2f}, "
        f"mean chance of a join {statistics.mean(result.joins):.2f}"
    )


def main():
    named = {case.__name__: case for case in (novel, sentences, batch)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("cases", nargs="+", help=f"{', '.join(named)}, or a number of pages")
    args = parser.parse_args()
    for case in args.cases:
        line = named[case](args.data) if case in named else pages(args.data, int(case))
        print(line, flush=True)


if __name__ == "__main__":
    main()
