"""Ordering many texts, one on each core."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from unshuffle.cores import usable_cores
from unshuffle.errors import UnshuffleError
from unshuffle.ordering.arranging import arrange
from unshuffle.ordering.checks import Texts, checked_texts
from unshuffle.ordering.result import Ordering
from unshuffle.ordering.weighing import ModelChoice, weigh
from unshuffle.pieces import Piece
from unshuffle.solve import Constraints
from unshuffle.solve.choice import check_seed
from unshuffle.units import Unit, check_unit

Job = TypeVar("Job")
Result = TypeVar("Result")

_JOBS_PER_CORE = 4  # enough that one slow text does not leave the other cores idle


def order_many(
    texts: Iterable[Texts],
    unit: Unit | None = None,
    *,
    model: ModelChoice = None,
    seed: int = 0,
) -> Iterator[Ordering]:
    """Yield what `order` gives for each list of pieces, in turn, using every core.

    `texts` is read only a little ahead of the results, so it may be endless. A bad list raises
    UnshuffleError once the results before it have been yielded.
    """
    check_unit(unit)
    check_seed(seed)
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise UnshuffleError(
            f"order_many takes a list of lists of strings, not {type(texts).__name__}."
        )

    def order_one(pieces: list[str] | list[Piece]) -> Ordering:
        return arrange(weigh(pieces, unit, model, threads=1), Constraints(), seed)

    return map_on_cores(order_one, _checked(texts))


def map_on_cores(
    work: Callable[[Job], Result], jobs: Iterable[Job]
) -> Generator[Result, None, None]:
    """Like `map`, with a few jobs in hand for each core.

    Threads suffice, and can share one model, because ONNX Runtime and NumPy release the GIL.
    """
    cores = usable_cores()
    pool = ThreadPoolExecutor(cores)
    started: deque[Future[Result]] = deque()
    try:
        for future in _submitted(pool, work, jobs):
            started.append(future)
            while started and (len(started) >= _JOBS_PER_CORE * cores or started[0].done()):
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _submitted(
    pool: ThreadPoolExecutor, work: Callable[[Job], Result], jobs: Iterable[Job]
) -> Iterator[Future[Result]]:
    """A failure to get the next job waits its turn, so that no finished result is lost to it."""
    try:
        for job in jobs:
            yield pool.submit(work, job)
    except Exception as error:
        failure: Future[Result] = Future()
        failure.set_exception(error)
        yield failure


def _checked(texts: Iterable[Texts]) -> Iterator[list[str] | list[Piece]]:
    for index, pieces in enumerate(texts):
        try:
            listed = checked_texts(pieces)
        except UnshuffleError as error:
            raise UnshuffleError(f"In the text at index {index}: {error}") from None
        yield listed
