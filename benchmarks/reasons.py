"""Whether reasons are faithful: does a pair lose more without the named words than without others?

    python benchmarks/reasons.py DATA chapter|page|sentence [--split test] [--texts N] [--kind K]

For pairs of true neighbours, it deletes what a reason names from both pieces, runs the whole model
again, and sets the fall in the pair's score beside the fall from deleting comparable words.
"""

import argparse
import re
import time
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import numpy as np

from unshuffle.evaluate.intervals import means
from unshuffle.evaluate.tasks import make_tasks
from unshuffle.models.loading import load_model
from unshuffle.ordering.weighing import weigh
from unshuffle.reasons import Reasoner
from unshuffle.reasons.verdict import pair_score

SETS = {"chapter": "novels", "page": "novels", "sentence": "abstracts"}
KINDS = {
    "chapter": ("introduced", "carried", "shared", "break"),
    "page": ("introduced", "carried", "shared", "break"),
    "sentence": ("words", "shared"),
}
# A book's run of the model is dear, so it serves several pairs, with whole pieces between them.
APART = 4
EDGE_WORDS = 40  # about what the break reader reads
INTERVAL = "{value:.2f} ({low:.2f} to {high:.2f})"
LETTERS = re.compile(r"[^\W\d_]+")


def without(text, phrases):
    if phrases:
        either = "|".join(re.escape(phrase) for phrase in sorted(phrases, key=len, reverse=True))
        text = re.sub(rf"(?<![^\W\d_])(?:{either})(?![^\W\d_])", " ", text, flags=re.IGNORECASE)
    return " ".join(text.split()) or "."


def shared_words(pair, named, random):
    """The named words, and as many others that both pieces have, alike in use and in capitals."""
    counts = [Counter(LETTERS.findall(text.lower())) for text in pair]
    lower = {word for text in pair for word in LETTERS.findall(text) if word.islower()}
    taken = set(LETTERS.findall(" ".join(named).lower()))
    pool = sorted(word for word in counts[0].keys() & counts[1].keys() - taken if len(word) > 2)
    random.shuffle(pool)
    if len(pool) < len(named):
        return None
    others = []
    for phrase in named:
        word = LETTERS.findall(phrase.lower())[-1]
        uses = sum(count[word] for count in counts)

        def unlike(other, word=word, uses=uses):
            other_uses = sum(count[other] for count in counts)
            return abs(np.log(other_uses / uses)) + ((other in lower) != (word in lower))

        others.append(min(pool, key=unlike))
        pool.remove(others[-1])
    return [[without(text, words) for text in pair] for words in (named, others)]


def edge_words(pair, named):
    """The words quoted at the break, or else all that were read, and as many next further in."""
    end, start = (text.split() for text in pair)
    m, n = (len(each.split()) for each in named) if len(named) == 2 else (EDGE_WORDS, EDGE_WORDS)
    if len(end) <= 2 * m or len(start) <= 2 * n:
        return None
    cuts = [(end[:-m], start[n:]), (end[: -2 * m] + end[-m:], start[:n] + start[2 * n :])]
    return [[" ".join(words) for words in cut] for cut in cuts]


def any_words(pair, named, random, flags):
    """The named phrases, and runs of as many other words, drawn from the same sentence."""
    cut, control = [], []
    for text in pair:
        words = list(re.finditer(r"\w+(?:['-]\w+)*", text))
        found = [m for p in named for m in re.finditer(rf"\b{re.escape(p)}\b", text, flags)]
        runs = [[w for w in words if m.start() <= w.start() < m.end()] for m in found]
        chosen = {word.span() for run in runs for word in run}
        free = [word.span() for word in words if word.span() not in chosen]
        if len(free) < len(chosen):
            return None
        drawn = []
        for run in runs:
            size = min(len(run), len(chosen) - len(drawn))
            place = random.randrange(len(free) - size + 1)
            drawn += free[place : place + size]
            del free[place : place + size]
        cut.append(blanked(text, chosen))
        control.append(blanked(text, drawn))
    return [cut, control]


def blanked(text, spans):
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return " ".join(text.split()) or "."


def deletions(kind, unit, pair, named, random):
    """The pair without the named words, and without others; None if there are too few others."""
    if unit == "sentence":
        return any_words(pair, named, random, re.IGNORECASE if kind == "shared" else re.NOFLAG)
    return edge_words(pair, named) if kind == "break" else shared_words(pair, named, random)


def falls(task, unit, kinds, random, costs, entrances):
    """For each kind of reason and each pair tried: the falls without the named and other words."""
    truth = task.truth
    weighed = weigh(list(truth), unit)
    texts = [piece.text for piece in weighed.pieces if piece.text]
    if len(texts) < len(truth):
        return
    place = {index: piece for piece, index in enumerate(weighed.indices)}
    reasoner, model = Reasoner(weighed), load_model(unit)
    joins = range(len(truth) - 1)
    named = defaultdict(dict)
    for join in [random.choice(joins)] if unit == "sentence" else joins:
        started = time.process_time()
        for reason in reasoner.between(join, join + 1).reasons:
            named[reason.kind][join] = reason.words
            if " to be introduced " in reason.text:
                entrances.append((reason.kind == "introduced", task.line))
        costs.append(time.process_time() - started)

    for kind in kinds:
        changed, pairs, free = [list(texts), list(texts)], [], 0
        for join, words in named[kind].items():
            a, b = place[join], place[join + 1]
            cuts = deletions(kind, unit, (texts[a], texts[b]), words, random)
            if cuts and join >= free:
                free = join + APART
                pairs.append((a, b))
                for version, cut in zip(changed, cuts, strict=True):
                    version[a], version[b] = cut
        after = [model.evidence(version, unit) for version in changed] if pairs else []
        for a, b in pairs:
            whole = pair_score(weighed.evidence, a, b)
            yield kind, [whole - pair_score(evidence, a, b) for evidence in after]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("unit", choices=SETS)
    parser.add_argument("--split", default="validation")
    parser.add_argument("--texts", type=int, default=20, help="how many to draw")
    parser.add_argument("--kind", help="try only this kind of reason")
    args = parser.parse_args()
    kinds = [args.kind] if args.kind else KINDS[args.unit]

    path = args.data / SETS[args.unit] / f"{args.split}.jsonl.xz"
    tasks = make_tasks(path, unit=args.unit, limit=20 * args.texts).tasks
    random, rows, groups, costs = Random(0), defaultdict(list), defaultdict(list), []
    entrances = []
    for task in random.sample(tasks, min(args.texts, len(tasks))):
        for kind, (named, other) in falls(task, args.unit, kinds, random, costs, entrances):
            rows[kind].append([named, other, named - other, named > other])
            groups[kind].append(task.line)

    print("| reason | pairs | fall, named | fall, others | difference | named falls further |")
    for kind in (kind for kind in kinds if len(set(groups[kind])) > 1):
        estimates = means(np.array(rows[kind], dtype=float), groups[kind])
        cells = [f"{each['value']:.2f}" for each in estimates[:2]]
        cells += [INTERVAL.format(**each) for each in estimates[2:]]
        print(f"| `{kind}` | {len(rows[kind])} |", " | ".join(cells), "|")
    if len({line for _, line in entrances}) > 1:
        right, lines = zip(*entrances, strict=True)
        share = INTERVAL.format(**means(np.array(right, dtype=float)[:, None], lines)[0])
        print(f"Of {len(right)} entrances named, {share} were in the truly earlier piece.")
    print(f"Reasons took {1000 * np.mean(costs):.0f} ms of CPU a join, over {len(costs)} joins.")


if __name__ == "__main__":
    main()
