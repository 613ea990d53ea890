import numpy as np
import pytest
from scipy import stats

from unshuffle.evaluate.calibration import calibration
from unshuffle.evaluate.intervals import means

VALUES = np.random.default_rng(1).exponential(size=(200, 1))


def test_the_interval_agrees_with_scipy():
    [ours] = means(VALUES, range(200))
    theirs = stats.bootstrap(
        [VALUES[:, 0]], np.mean, method="percentile", random_state=0
    ).confidence_interval
    assert ours["value"] == pytest.approx(VALUES.mean())
    assert (ours["low"], ours["high"]) == pytest.approx(tuple(theirs), abs=0.015)


def test_more_excerpts_of_the_same_texts_do_not_narrow_the_interval():
    [repeated] = means(np.tile(VALUES, (5, 1)), list(range(200)) * 5)
    assert repeated == pytest.approx(means(VALUES, range(200))[0])


def test_one_text_gives_no_interval():
    assert means(np.array([[0.5]]), [1]) == [{"value": 0.5, "low": None, "high": None}]


def test_calibration_worked_out():
    found = calibration(
        [[1.0, 0.9, 0.25], [0.95, 0.25]], [[True, False, True], [True, False]], [1, 2]
    )
    # The top bin promises 2.85 right joins and has 2; the other promises 0.5 and has 1.
    assert found["expected_error"]["value"] == pytest.approx((0.85 + 0.5) / 5)
    assert found["sure_share"]["value"] == pytest.approx(3 / 5)
    assert found["sure_accuracy"]["value"] == pytest.approx(2 / 3)


def test_without_sure_joins_they_have_no_accuracy():
    found = calibration([[0.5], [0.5]], [[True], [False]], [1, 2])
    assert found["expected_error"]["value"] == 0
    assert found["sure_accuracy"]["value"] is None
