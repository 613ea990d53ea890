"""The texts that the scripts in this folder work on. Each is weighed once, and kept in a cache."""

import argparse
import json
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from unshuffle.corpora.rows import read_numbered_rows
from unshuffle.evaluate.cuts import choose_cut
from unshuffle.evidence import Evidence
from unshuffle.models.loading import load_model
from unshuffle.models.model import calibration_of
from unshuffle.ordering import weighing
from unshuffle.pieces import Piece
from unshuffle.review.calibrating import Example
from unshuffle.segment.sentences import split_sentences


@dataclass(frozen=True)
class Sample:
    folder: str
    unit: str
    texts: tuple[int, int]  # the most to take for validation, and for testing
    pieces: int | None = None  # to a text
    fewest: int = 2
    test: str = "test"


SAMPLES = {
    "novels": Sample("novels", "chapter", (64, 135)),
    "long novels": Sample("novels", "chapter", (0, 14), test="long"),
    "6 chapters": Sample("novels", "chapter", (64, 64), 6),
    "article pages": Sample("articles", "page", (120, 120)),
    "30 pages": Sample("novels", "page", (64, 135), 30),
    "100 pages": Sample("novels", "page", (12, 10), 100, 100),
    "300 pages": Sample("novels", "page", (4, 3), 300, 300),
    "500 pages": Sample("novels", "page", (2, 2), 500, 420),
    "abstracts": Sample("abstracts", "sentence", (600, 600)),
    "nips": Sample("benchmarks/nips", "sentence", (0, 377)),
    "article sentences": Sample("articles", "sentence", (400, 400)),
    "novel sentences": Sample("novels", "sentence", (150, 150)),
    "20 sentences": Sample("articles", "sentence", (30, 30), 20, 20),
    "60 sentences": Sample("articles", "sentence", (16, 12), 60, 60),
    "article paragraphs": Sample("articles", "paragraph", (167, 178), 8),
    "novel paragraphs": Sample("novels", "paragraph", (60, 60), 8),
    "20 paragraphs": Sample("articles", "paragraph", (20, 20), 20, 20),
    "60 paragraphs": Sample("novels", "paragraph", (16, 12), 60, 60),
}


def parser(description):
    made = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    made.add_argument("data", type=Path)
    made.add_argument("cache", type=Path, help="a folder; empty it when the weights change")
    made.add_argument("--split", choices=["validation", "test"], default="validation")
    return made


def cases(args, name, split):
    sample = SAMPLES[name]
    path = args.cache / f"{name}-{split}.npz".replace(" ", "-")
    if not path.exists():
        args.cache.mkdir(parents=True, exist_ok=True)
        _store(path, [_weigh(pieces, sample.unit) for pieces in _texts(args.data, sample, split)])
    return _load(path, sample.unit)


def _texts(data, sample, split):
    wanted = sample.texts[split == "test"]
    if not wanted:
        return []
    path = data / sample.folder / f"{sample.test if split == 'test' else split}.jsonl.xz"
    rows = [row for _, row in read_numbered_rows(path)]
    chance, texts = random.Random(0), []
    chance.shuffle(rows)
    for row in rows:
        fitting = [text for text in _cut(row, sample) if len(text) >= sample.fewest]
        texts += chance.sample(fitting, min(len(fitting), -(-3 * wanted // (2 * len(rows)))))
        if len(texts) >= wanted:
            break
    return texts[:wanted]


def _cut(row, sample):
    if sample.unit == "chapter":
        return [row["chapters"][: sample.pieces]]
    if sample.unit == "sentence" and sample.pieces:
        return [[s for text in row["paragraphs"] for s in split_sentences(text)][: sample.pieces]]
    cut = choose_cut(row, sample.unit, sample.pieces, page_numbers=False)
    return [excerpt.pieces for excerpt in cut.excerpts(row)]


def _weigh(pieces, unit):
    shuffle = random.Random(len(pieces)).sample(range(len(pieces)), len(pieces))
    weighed = weighing.weigh([pieces[i] for i in shuffle], unit, threads=1)
    return Example(weighed, np.argsort(shuffle).tolist())


def _store(path, found):
    rows = [(c.truth, c.weighed.indices, [p.text for p in c.weighed.pieces]) for c in found]
    tables = {
        f"{term}{number}": table
        for number, case in enumerate(found)
        for term, table in vars(case.weighed.evidence).items()
    }
    np.savez(path, rows=np.frombuffer(json.dumps(rows).encode(), np.uint8), **tables)


def _load(path, unit):
    found = []
    with np.load(path) as stored:
        for number, (truth, indices, seen) in enumerate(json.loads(stored["rows"].tobytes())):
            terms = (stored[f"{term}{number}"] for term in ("before", "next", "first", "last"))
            texts = [seen[piece] for piece in np.argsort(indices)]
            pieces = [Piece(text) for text in seen]
            calibration = calibration_of(load_model(unit), unit, sum(map(bool, seen)))
            weighed = weighing.Weighed(
                texts, unit, indices, pieces, Evidence(*terms), [], calibration
            )
            found.append(Example(weighed, truth))
    return found
