"""Whether joins and positions are right as often as their chances say."""

from functools import partial

from harness.bench import Benchmark, Row
from harness.figures import estimate, percent
from harness.samples import SAMPLES, examples
from unshuffle.evaluate.calibration import calibration
from unshuffle.evaluate.metrics import right_joins, right_positions
from unshuffle.ordering.arranging import arrange
from unshuffle.solve import Constraints


def confidence(name, bench):
    found = examples(bench, name)
    results = [arrange(example.weighed, Constraints()) for example in found]
    truths = [[example.weighed.texts[index] for index in example.truth] for example in found]
    cells = {"texts": str(len(found))}
    for kind, are_right in (("joins", right_joins), ("positions", right_positions)):
        right = [are_right(r.texts, truth) for r, truth in zip(results, truths, strict=True)]
        chances = [getattr(result, kind) for result in results]
        error, sure, accuracy = calibration(chances, right, range(len(found))).values()
        cells[f"{kind}: error"] = estimate(error)
        cells[f"sure {kind}"] = percent(sure)
        cells[f"sure {kind} right"] = percent(accuracy)
    yield Row("confidence", SAMPLES[name].label, cells)


BENCHMARKS = [
    Benchmark(f"{sample.unit}s/confidence/{name}", sample.minutes, partial(confidence, name))
    for name, sample in SAMPLES.items()
]
