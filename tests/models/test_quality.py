"""The shipped models on texts that were written for this test, so it runs in a fresh clone.

Each floor lies under today's figure, and above that of a clearly worse model.
"""

from pathlib import Path
from statistics import fmean

import pytest

import unshuffle
from unshuffle.cli.demo import story
from unshuffle.evaluate.metrics import score
from unshuffle.models.loading import SHIPPED

SHORT_TEXTS = [
    text.splitlines()
    for text in Path(__file__).with_name("quality_texts.txt").read_text("utf-8").split("\n\n")
]
CHAPTERS = [chapter.text for chapter in story()]
TAU_FLOOR = 0.75


def ordered(pieces, unit, model=None):
    return score(unshuffle.order(sorted(pieces), unit, model=model).texts, pieces)


def mean_tau(model):
    return fmean(ordered(text, "sentence", model)["tau"] for text in SHORT_TEXTS)


@pytest.mark.parametrize("model", [SHIPPED / "albert", "fast"], ids=["albert", "fast"])
def test_each_sentence_model_orders_everyday_texts(model):
    assert mean_tau(model) > TAU_FLOOR


def test_a_model_that_is_not_meant_for_them_falls_under_that_floor():
    assert mean_tau(SHIPPED / "book") < TAU_FLOOR - 0.2


def test_pages_that_break_in_mid_sentence_are_joined():
    words = " ".join(CHAPTERS).split()
    pages = [" ".join(words[start : start + 300]) for start in range(0, len(words), 300)]
    assert ordered(pages, "page")["neighbours_joined"] > 0.8


def test_the_chapters_of_a_story_are_ordered():
    assert ordered(CHAPTERS, "chapter")["tau"] > 0.7
