import itertools
import random
import threading

import pytest

import unshuffle
from unshuffle.models.custom import CheckedModel
from unshuffle.pipeline.workers import opening
from unshuffle.pipeline.workers.mapping import map_in_order

SENTENCES = ["Ann woke.", "Ben ate.", "Cal left.", "Dot wrote.", "Eve slept.", ""]

pytestmark = pytest.mark.usefixtures("toy_model")


@pytest.fixture
def three_cores(monkeypatch):
    monkeypatch.setattr(opening, "usable_cores", lambda: 3)


def test_results_are_those_of_order_in_the_order_given():
    generator = random.Random(0)
    texts = [generator.sample(SENTENCES, generator.randrange(7)) for _ in range(30)]
    assert list(unshuffle.order_many(texts)) == [unshuffle.order(text) for text in texts]


@pytest.mark.usefixtures("three_cores")
def test_an_endless_stream_is_read_only_a_little_ahead():
    taken = itertools.count()
    results = unshuffle.order_many(SENTENCES for _ in taken)
    assert next(taken) == 0
    assert len(list(itertools.islice(results, 5))) == 5
    assert next(taken) <= 20


@pytest.mark.usefixtures("three_cores")
def test_every_core_works_at_once():
    meeting = threading.Barrier(3, timeout=30)
    with opening.open_pool(None) as pool:
        arrivals = dict(map_in_order(pool, lambda _: meeting.wait(), range(3)))
    assert sorted(arrivals.values()) == [0, 1, 2]


def test_each_call_of_the_model_is_kept_to_one_core(monkeypatch, toy_model):
    asked = []

    def load_model(unit, folder, threads, language):
        asked.append(threads)
        return CheckedModel(toy_model)

    monkeypatch.setattr("unshuffle.models.loading.load_model", load_model)
    list(unshuffle.order_many([SENTENCES]))
    assert asked == [1]


def test_a_list_that_the_caller_reuses_is_copied():
    def texts():
        buffer = []
        for sentence in SENTENCES:
            buffer[:] = [sentence]
            yield buffer

    assert [result.texts[0] for result in unshuffle.order_many(texts())] == SENTENCES


def test_a_bad_text_is_named_after_the_results_before_it():
    results = unshuffle.order_many([SENTENCES, SENTENCES, "Ann woke."])
    assert [next(results).texts, next(results).texts] == [SENTENCES, SENTENCES]
    with pytest.raises(unshuffle.UnshuffleError, match="text at index 2"):
        next(results)


@pytest.mark.parametrize(("texts", "unit"), [("Ann woke.", None), (3, None), ([], "verse")])
def test_bad_arguments_are_refused_at_the_call(texts, unit):
    with pytest.raises(unshuffle.UnshuffleError):
        unshuffle.order_many(texts, unit)
