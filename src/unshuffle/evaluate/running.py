"""A model's answers to the tasks, got exactly as users get them."""

from time import perf_counter
from typing import NamedTuple

from tqdm import tqdm

from unshuffle import order_many
from unshuffle.core.errors import UnshuffleError
from unshuffle.evaluate.predictions import Prediction
from unshuffle.evaluate.tasks import TaskSet
from unshuffle.models import loading
from unshuffle.pipeline.workers.mapping import PoolError
from unshuffle.text.languages.guessing import guess_language


class Answers(NamedTuple):
    predictions: list[Prediction]
    signature: str  # of the models that gave them
    seconds: float


def predict(task_set: TaskSet, model: loading.ModelChoice, ray: str | None = None) -> Answers:
    tasks, unit = task_set.tasks, task_set.cut.unit
    # Loaded as `order_many` loads it, and so outside the time that is reported.
    loading.load_model(unit, model, 1, guess_language(tasks[0].shuffled))
    started = perf_counter()
    results = order_many((task.shuffled for task in tasks), unit, model=model, ray=ray)
    shown = tqdm(results, total=len(tasks), unit=" texts", leave=False, disable=None)
    predictions, languages = [], set[str]()
    try:
        for result in shown:
            predictions.append(Prediction(result.order, result.joins, result.positions))
            languages.add(result.language)
    except PoolError:
        raise
    except UnshuffleError as error:
        line = tasks[len(predictions)].line
        raise UnshuffleError(f"{task_set.path}, line {line}: {error}") from error
    seconds = perf_counter() - started
    signatures = (loading.load_model(unit, model, 1, code).signature for code in sorted(languages))
    return Answers(predictions, " and ".join(dict.fromkeys(signatures)), seconds)
