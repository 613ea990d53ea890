import json
import shutil
from functools import partial
from itertools import pairwise

import numpy as np
import pytest

import unshuffle
from unshuffle.core.evidence import Evidence
from unshuffle.models.book import second_reading
from unshuffle.models.book.model import read_lexicon
from unshuffle.models.cleaning import clean
from unshuffle.models.loading import SHIPPED, load_model
from unshuffle.solve import solve
from unshuffle.text.pages import page_spans

with_runs_scored = partial(
    second_reading.with_runs_scored, settings=read_lexicon(SHIPPED / "book").settings.runs
)


def stack(*lengths, whole=True):
    """Pages that name their places, and evidence that joins them only within each run."""
    bounds = np.cumsum([0, *lengths])
    texts = [f"page {page} goes" for page in range(bounds[-1])]
    evidence = Evidence.blank(len(texts))
    evidence.next[:] = evidence.first[:] = evidence.last[:] = -20
    evidence.next[np.ix_(bounds[1:] - 1, bounds[:-1])] = -2
    evidence.first[bounds[:-1]] = evidence.last[bounds[1:] - 1] = -2
    for start, stop in pairwise(bounds):
        evidence.next[range(start, stop - 1), range(start + 1, stop)] = 0
        if whole:
            texts[start] = texts[start].capitalize()
            texts[stop - 1] += "."
    return evidence, texts


class Chapters:
    """A chapter network that knows only the terms that it is told to."""

    def __init__(self, before=1.0, joins=0.0):
        self.before, self.joins = before, joins
        self.readings = []

    def __call__(self, texts):
        self.readings.append([[int(word) for word in text.split()[1::3]] for text in texts])
        places = np.argsort(np.argsort([run[0] for run in self.readings[-1]]))
        apart = places - places[:, None]
        wrong = (apart != 1, places != 0, places != places.max())
        evidence = Evidence(self.before * np.sign(apart), *(-self.joins * term for term in wrong))
        return second_reading.RunScores(evidence, np.zeros(apart.shape))


def shuffled(evidence, texts, seed=0):
    mix = np.random.default_rng(seed).permutation(len(texts))
    return mix, evidence.take(mix), [texts[page] for page in mix]


@pytest.mark.parametrize("chapters", [Chapters(before=1), Chapters(before=0, joins=9)])
@pytest.mark.parametrize("lengths", [(3, 5, 6, 4), (9, 14, 3, 11, 7, 12, 2, 10)])
def test_runs_stay_whole_and_take_the_order_of_the_chapters(lengths, chapters):
    mix, evidence, texts = shuffled(*stack(*lengths))
    order = solve(with_runs_scored(evidence, texts, chapters)).order
    assert mix[order].tolist() == list(range(sum(lengths)))


def test_long_runs_are_cut():
    chapters = Chapters()
    with_runs_scored(*stack(20, 1, 3), chapters)
    assert sorted(chapters.readings[0]) == [
        list(range(10)),
        list(range(10, 20)),
        [20],
        [21, 22, 23],
    ]


def test_a_ring_of_pages_is_opened_at_its_weakest_join():
    chapters, (evidence, texts) = Chapters(), stack(4, 13, whole=False)
    evidence.next[3, 0] = 0
    with_runs_scored(evidence, texts, chapters)
    assert sorted(chapters.readings[0]) == [[0, 1, 2, 3], list(range(4, 17))]


@pytest.mark.parametrize("lengths", [(2,), (12,), (5, 4, 7)])
def test_a_short_stack_is_not_read_again(lengths):
    chapters, (evidence, texts) = Chapters(), stack(*lengths)
    assert with_runs_scored(evidence, texts, chapters) is evidence
    assert not chapters.readings


def test_runs_that_break_in_mid_sentence_are_joined_and_then_read_as_one():
    chapters = Chapters(before=0, joins=9)
    mix, evidence, texts = shuffled(*stack(*[2] * 12, whole=False))
    order = solve(with_runs_scored(evidence, texts, chapters)).order
    assert mix[order].tolist() == list(range(24))
    assert [len(runs) for runs in chapters.readings] == [12, 2]


@pytest.mark.parametrize("stop", [".", '!"', "。", "。」"])
def test_a_page_that_stops_short_ends_its_run(stop):
    chapters, (evidence, texts) = Chapters(), stack(18, whole=False)
    texts = [text + (stop if page == 2 else "-on" * 9) for page, text in enumerate(texts)]
    with_runs_scored(evidence, texts, chapters)
    assert sorted(chapters.readings[-1]) == [[0, 1, 2], list(range(3, 18))]


def test_only_the_longest_of_very_many_runs_are_read():
    chapters = Chapters()
    with_runs_scored(*stack(*[2] * 60, *[3] * 70), chapters)
    assert [len(run) for run in chapters.readings[0]] == [3] * 70


def test_every_shuffle_gives_the_same_evidence():
    evidence, texts = stack(20, 1, 3, 6, 2)
    expected = with_runs_scored(evidence, texts, Chapters(joins=3))
    mix, *mixed = shuffled(evidence, texts)
    found = with_runs_scored(*mixed, Chapters(joins=3))
    for term, table in vars(expected.take(mix)).items():
        assert getattr(found, term) == pytest.approx(table)


@pytest.fixture
def printed(shared):
    """The pages of four chapters, each of which starts a new one."""
    chapters = unshuffle.split(shared / "data/samples/tale-of-two-cities.txt", unit="chapter")
    texts = [clean(chapter.text) for chapter in chapters[:4]]
    return [text[start:end] for text in texts for start, end in page_spans(text)]


def test_a_model_with_no_chapter_network_reads_pages_once(printed, tmp_path):
    folder = shutil.copytree(SHIPPED / "book", tmp_path / "book")
    (folder / "chapters.onnx").unlink()
    manifest = json.loads((folder / "model.json").read_bytes())
    del manifest["scalings"]["chapter"]
    (folder / "model.json").write_text(json.dumps(manifest))

    shipped = load_model("page")
    once = shipped.score(shipped.tables(printed, "page"), "page")
    assert load_model("page", folder).evidence(printed, "page").before == pytest.approx(once.before)
    assert shipped.evidence(printed, "page").before != pytest.approx(once.before)
