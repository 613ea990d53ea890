"""Whether joins and positions are right as often as their chances say.

The long stacks and lists are dear to order, so their accuracy is taken here too.
"""

from functools import partial

from harness.bench import Benchmark, Row
from harness.figures import column_means, estimate, percent
from harness.samples import SAMPLES, examples
from unshuffle.core.hits import right_joins, right_positions
from unshuffle.evaluate.calibration import calibration
from unshuffle.evaluate.metrics import score
from unshuffle.pipeline.arrange import arrange
from unshuffle.solve import Constraints

STACKS = ("100-pages", "300-pages", "30-printed-pages", "100-printed-pages", "printed-novels")
LISTS = ("20-sentences", "60-sentences", "20-paragraphs", "40-paragraphs", "100-paragraphs")
METRICS = {"tau": "tau", "neighbours_joined": "neighbours joined", "accuracy": "in exact place"}


def confidence(name, bench):
    found = examples(bench, name)
    results = [arrange(example.scored, Constraints()) for example in found]
    truths = [[example.scored.texts[index] for index in example.truth] for example in found]
    cells = {"texts": str(len(found))}
    for kind, are_right in (("joins", right_joins), ("positions", right_positions)):
        right = [are_right(r.texts, truth) for r, truth in zip(results, truths, strict=True)]
        chances = [getattr(result, kind) for result in results]
        error, sure, accuracy = calibration(chances, right, range(len(found))).values()
        cells[f"{kind}: error"] = estimate(error)
        cells[f"sure {kind}"] = percent(sure)
        cells[f"sure {kind} right"] = percent(accuracy)
    yield Row("confidence", SAMPLES[name].label, cells)
    if name in STACKS + LISTS:
        rows = [score(r.texts, truth) for r, truth in zip(results, truths, strict=True)]
        means = column_means(rows, range(len(rows)))
        cells = {head: estimate(means[metric], 2) for metric, head in METRICS.items()}
        yield Row("long", SAMPLES[name].label, {"texts": str(len(rows)), **cells})


BENCHMARKS = [
    Benchmark(
        f"{sample.unit}s/confidence/{name}",
        sample.minutes,
        partial(confidence, name),
        sample.fewest,
    )
    for name, sample in SAMPLES.items()
    if not sample.also
]
